// A loopback server that records every request, so that tests assert on what it received.
import { EventEmitter, once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { Server as TlsServer } from "node:tls";
import { WebSocketServer } from "ws";
import { withTimeout } from "./wait.mjs";

const reply = (status, headers, body) => (_, response) =>
  void response.writeHead(status, headers).end(body);
export const html = (markup, status = 200) =>
  reply(
    status,
    { "content-type": "text/html; charset=utf-8" },
    `<!doctype html>${markup}`,
  );
export const json = (value, status = 200) =>
  reply(status, { "content-type": "application/json" }, JSON.stringify(value));
export const redirect = (location, status = 303) => reply(status, { location });

/** A test may leave an unknown outcome, which would block a later site with the same origin. */
const usedPorts = new Set();

/**
 * A route's key is `"METHOD /path"`, `"/path"` for GET, or `"WS /path"`. Its value is HTML, or a function of
 * `(request, response)` that writes `response` itself, at any time, or returns such a value (`html`, `json` and `redirect` make them).
 * A `WS` route is a function of `(message, socket)`. With no route, a write gets `{"ok":true}` and a read 404.
 */
class Site {
  /** Each is `{ method, path, query, headers, body, bytes, startedAt, endedAt }`. A socket's message has the method `WS`. */
  requests = [];
  /** The `ws` sockets that pages have opened. */
  sockets = [];
  #events = new EventEmitter().setMaxListeners(0);
  #connections = new Set();
  #server;

  constructor(routes, server) {
    this.routes = routes;
    this.#server = server.on("request", (request, response) =>
      this.#handleRequest(request, response),
    );
    server.on("connection", (socket) =>
      this.#connections.add(
        socket.on("close", () => this.#connections.delete(socket)),
      ),
    );
    new WebSocketServer({ server: this.#server }).on(
      "connection",
      (socket, request) => {
        this.sockets.push(socket);
        socket.on("error", () => socket.terminate());
        socket.on("message", (bytes) => {
          const message = this.#recordRequest("WS", request, bytes);
          this.routes[`WS ${message.path}`]?.(message, socket);
        });
      },
    );
  }

  async listen(host) {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.port = this.#server.address().port;
    if (usedPorts.has(this.port)) {
      await once(this.#server.close(), "close");
      return this.listen(host);
    }
    usedPorts.add(this.port);
    this.url = `${this.#server instanceof TlsServer ? "https" : "http"}://${host}:${this.port}`;
    return this;
  }

  close() {
    for (const socket of this.sockets) socket.terminate();
    this.#server.close();
    for (const socket of this.#connections) socket.destroy();
  }

  /** A route that drops the request's TCP connection: with a reset if `reset` is true, or else with a close. */
  createDropRoute({ reset = false } = {}) {
    return (_, response) => {
      const socket = [...this.#connections].find(
        ({ remotePort }) => remotePort === response.socket?.remotePort,
      );
      socket?.[reset ? "resetAndDestroy" : "destroy"]();
    };
  }

  /** The requests whose method is not GET, HEAD or OPTIONS. */
  get writes() {
    return this.requests.filter(
      ({ method }) => !["GET", "HEAD", "OPTIONS"].includes(method),
    );
  }

  /** The requests so far to a route's key. */
  listRequests(key) {
    return this.requests.filter((request) =>
      getRouteKeys(request).includes(key),
    );
  }

  /** Waits for request number `count` to the route `key`. */
  async waitForRequest(key, count = 1) {
    while (this.listRequests(key).length < count)
      await withTimeout(
        once(this.#events, "request"),
        `request ${count} of ${key}`,
      );
    return this.listRequests(key)[count - 1];
  }

  #recordRequest(
    method,
    { url, headers },
    bytes,
    startedAt = performance.now(),
  ) {
    const endedAt = performance.now();
    const { pathname: path, searchParams: query } = new URL(url, this.url);
    const request = {
      method,
      path,
      query,
      headers,
      bytes,
      body: bytes.toString(),
      startedAt,
      endedAt,
    };
    this.requests.push(request);
    this.#events.emit("request");
    return request;
  }

  async #handleRequest(incoming, response) {
    const startedAt = performance.now();
    // A truncated request is recorded too.
    const request = this.#recordRequest(
      incoming.method,
      incoming,
      await buffer(incoming).catch(() => Buffer.alloc(0)),
      startedAt,
    );
    let route = getRouteKeys(request).reduce(
      (found, key) => found ?? this.routes[key],
      undefined,
    );
    route ??=
      request.method === "GET" ? html("Not found", 404) : json({ ok: true });
    while (typeof route === "function") route = await route(request, response);
    if (typeof route === "string") html(route)(request, response);
  }
}

const getRouteKeys = ({ method, path }) =>
  method === "GET" ? [`GET ${path}`, path] : [`${method} ${path}`];

/** `scope` is a test's context or `{ after }`. The host `localhost` makes it cross-site to the default. */
export function startSite(
  scope,
  routes = {},
  { host = "127.0.0.1", server = createServer() } = {},
) {
  const site = new Site(routes, server);
  scope.after(() => site.close());
  return site.listen(host);
}
