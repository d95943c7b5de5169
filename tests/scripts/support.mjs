// CDP clients of a supervised session, and a bare Chromium to compare it with.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";
import { WebSocket } from "ws";
import { Agent, createTempDirectory, withTimeout } from "../support/index.mjs";

// For the benchmark, which has no packages of its own.
export { chromium as playwrightChromium };

export const SEND_TRANSFER = `fetch("/api/transfers", { method: "POST", body: JSON.stringify({ amount: "250.00", payee: "Aspen Timber" }) })`;
export const TRANSFER_PAGE = `<h1>Transfer</h1><p>To Aspen Timber</p><p>Total $250.00</p><button onclick='${SEND_TRANSFER}'>Send money</button>`;

/** `agent` lists the session's cards and outcomes. */
export async function openCdpSession(t, app, options = {}) {
  const { id, cdpUrl } = await app.api.post("/v1/sessions", {
    cdp: true,
    ...options,
  });
  const agent = new Agent(app, id);
  t.after(() => agent.close().catch(() => {}));
  return { agent, cdpUrl };
}

/** Opens `url` in a new page of a new session's default context. */
export async function connectPlaywright(t, app, url, options) {
  const { agent, cdpUrl } = await openCdpSession(t, app, options);
  const browser = await chromium.connectOverCDP(cdpUrl);
  t.after(() => browser.close());
  const page = await browser.contexts()[0].newPage();
  await page.goto(url);
  return { agent, cdpUrl, browser, page };
}

/** A client that sends exactly the commands that it is given, and keeps every event. */
export class RawClient {
  events = [];
  #lastId = 0;
  #pending = new Map();

  static async connect(t, cdpUrl) {
    const client = new RawClient();
    client.socket = new WebSocket(cdpUrl);
    t.after(() => client.socket.terminate());
    client.socket.on("message", (text) => {
      const message = JSON.parse(text);
      if (message.method) client.events.push(message);
      else client.#pending.get(message.id)?.(message);
    });
    await once(client.socket, "open");
    return client;
  }

  /** The whole response, whether it has a `result` or an `error`. */
  request(method, params = {}, sessionId = undefined) {
    const id = ++this.#lastId;
    const { promise, resolve } = Promise.withResolvers();
    this.#pending.set(id, resolve);
    this.socket.send(JSON.stringify({ id, method, params, sessionId }));
    return withTimeout(promise, `the response to ${method}`);
  }

  async send(method, params, sessionId) {
    const { result, error } = await this.request(method, params, sessionId);
    if (error) throw new Error(error.message);
    return result;
  }

  /** Opens `url` in a new tab, and returns a `send` function for its session. */
  async openPage(url) {
    const { targetId } = await this.send("Target.createTarget", {
      url: "about:blank",
    });
    const { sessionId } = await this.send("Target.attachToTarget", {
      targetId,
      flatten: true,
    });
    const send = (method, params) => this.send(method, params, sessionId);
    await send("Runtime.enable");
    await send("Page.navigate", { url });
    const expression = `new Promise((done) => document.readyState === "complete" ? done() : addEventListener("load", done))`;
    await send("Runtime.evaluate", { expression, awaitPromise: true });
    return Object.assign(send, { targetId, sessionId });
  }
}

/** Starts Chromium with no Holdpoint, and returns its HTTP endpoint. */
export async function startBareChromium(
  scope,
  executable = process.env.HOLDPOINT_BROWSER ?? "chromium",
) {
  const flags = [
    "--headless",
    "--disable-back-forward-cache",
    "--remote-debugging-port=0",
    "--disable-background-networking",
    "--disable-component-update",
    `--user-data-dir=${createTempDirectory()}`,
  ];
  if (process.getuid?.() === 0) flags.push("--no-sandbox");
  const browser = spawn(executable, [...flags, "about:blank"], {
    stdio: ["ignore", "ignore", "pipe"],
  });
  scope.after(() => browser.kill() && once(browser, "exit"));
  const { promise, resolve, reject } = Promise.withResolvers();
  browser.on("error", reject);
  createInterface(browser.stderr).on("line", (line) => {
    const match = /listening on ws:(\/\/[^/]+)/.exec(line);
    if (match) resolve(`http:${match[1]}`);
  });
  return withTimeout(promise, "Chromium to listen");
}
