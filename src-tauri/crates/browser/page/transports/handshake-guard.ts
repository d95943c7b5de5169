// Holds WebSocket handshakes. The native constructor connects at once, so the page gets a facade in the CONNECTING state, and
// the native socket behind it is created only when the handshake is allowed.

import { createKey, sendReport } from "./binding";
import {
  addListener,
  captureGetter,
  captureSetter,
  CLOSED,
  CLOSING,
  CONNECTING,
  construct,
  createConnectingError,
  createTable,
  defineProperty,
  getOwnPropertyDescriptor,
  interceptMethod,
  type Method,
  NativeDOMException,
  NativeProxy,
  uncurryThis,
} from "./natives";

interface Connection {
  key: string;
  facade: EventTarget;
  url: string;
  protocols: string[];
  /** Undefined until the handshake is allowed. */
  socket?: WebSocket;
  /** These two apply while `socket` is undefined. */
  readyState: number;
  binaryType: BinaryType;
  /** The values of `onopen` and the other handler attributes, by event type. */
  handlers: Map<string, unknown>;
}

/** A parameter of the function in which Rust wraps this script. It is the same in every realm. */
declare const BINDING: string;

type MemberKind = "value" | "get" | "set";
type Operation = (connection: Connection, args: unknown[]) => unknown;

const EVENT_TYPES = ["open", "message", "error", "close"];
const ABNORMAL_CLOSURE = 1006;

const NativeSocket = WebSocket;
const NativeTarget = EventTarget;
const NativeUrl = URL;
const NativeEvent = Event;
const NativeMessageEvent = MessageEvent;
const NativeCloseEvent = CloseEvent;
const { prototype } = NativeSocket;
const dispatchEvent = uncurryThis(EventTarget.prototype.dispatchEvent);
const callFunction = uncurryThis(Function.prototype.call);
const getHref = captureGetter<string>(URL.prototype, "href");
const getScheme = captureGetter<string>(URL.prototype, "protocol");
const setScheme = captureSetter(URL.prototype, "protocol");
const setBinaryType = captureSetter(prototype, "binaryType");
const getMapEntry = uncurryThis<Connection | undefined>(WeakMap.prototype.get);
const setMapEntry = uncurryThis(WeakMap.prototype.set);

const connectionsByFacade = new WeakMap<object, Connection>();
const heldConnections = createTable<Connection>();
const operationsById = createTable<Operation>();
/** A method of one realm can be called on a facade of another. It reaches that realm's operations through this shared symbol. */
const DISPATCH_SYMBOL = Symbol.for(BINDING);

/** Resolves and validates `input` as the native constructor does. */
function resolveSocketUrl(input: string): string {
  const createError = () =>
    new NativeDOMException(
      `Failed to construct 'WebSocket': The URL '${input}' is invalid.`,
      "SyntaxError",
    );
  let url: URL;
  try {
    url = new NativeUrl(input, globalThis.document?.baseURI ?? location.href);
  } catch {
    throw createError();
  }
  if (getScheme(url) === "http:") setScheme(url, "ws");
  if (getScheme(url) === "https:") setScheme(url, "wss");
  if (
    (getScheme(url) !== "ws:" && getScheme(url) !== "wss:") ||
    getHref(url).includes("#")
  )
    throw createError();
  return getHref(url);
}

function parseProtocols(input: unknown): string[] {
  if (input === undefined) return [];
  const isSequence =
    typeof input === "object" && input !== null && Symbol.iterator in input;
  return (isSequence ? [...(input as Iterable<unknown>)] : [input]).map(String);
}

function copyEvent(event: Event): Event {
  if (event.type === "message") {
    const { data, origin } = event as MessageEvent;
    return new NativeMessageEvent("message", { data, origin });
  }
  if (event.type !== "close") return new NativeEvent(event.type);
  const { code, reason, wasClean } = event as CloseEvent;
  return new NativeCloseEvent("close", { code, reason, wasClean });
}

function failConnection(connection: Connection): void {
  connection.readyState = CLOSING;
  // `setTimeout` cannot be captured: a worker does not have it yet when this script runs.
  setTimeout(() => {
    connection.readyState = CLOSED;
    dispatchEvent(connection.facade, new NativeEvent("error"));
    dispatchEvent(
      connection.facade,
      new NativeCloseEvent("close", { code: ABNORMAL_CLOSURE }),
    );
  });
}

function setHandler(
  { facade, handlers }: Connection,
  type: string,
  handler: unknown,
): void {
  if (!handlers.has(type)) {
    addListener(facade, type, (event: Event) => {
      const currentHandler = handlers.get(type);
      if (currentHandler) callFunction(currentHandler, facade, event);
    });
  }
  handlers.set(type, typeof handler === "function" ? handler : null);
}

function dispatchOperation(this: object, id: string, args: unknown[]): unknown {
  const connection = getMapEntry(connectionsByFacade, this);
  if (!connection) throw new TypeError("Illegal invocation");
  return operationsById[id]?.(connection, args);
}

function getPrototypeMember(name: string, kind: MemberKind): Method {
  return getOwnPropertyDescriptor(prototype, name)?.[kind] as Method;
}

/** Replaces the method, getter or setter `name` of `WebSocket.prototype` with `operation`. */
function overrideMember(
  name: string,
  kind: MemberKind,
  operation: Operation,
): void {
  const id = `${kind} ${name}`;
  operationsById[id] = operation;
  const callOperation = (facade: unknown, args: unknown[]) =>
    (facade as Record<symbol, (id: string, args: unknown[]) => unknown>)[
      DISPATCH_SYMBOL
    ]!(id, args);
  const descriptor = {
    __proto__: null,
    [kind]: interceptMethod(getPrototypeMember(name, kind), callOperation),
  };
  defineProperty(prototype, name, descriptor as PropertyDescriptor);
}

/** Makes the member `name` delegate to the native socket, or call `fallback` while there is none. */
function forwardMember(
  name: string,
  kind: MemberKind,
  fallback: Operation,
): void {
  const callOnSocket = uncurryThis(getPrototypeMember(name, kind));
  overrideMember(name, kind, (connection, args) =>
    connection.socket
      ? callOnSocket(connection.socket, ...args)
      : fallback(connection, args),
  );
}

function cancelHandshake(connection: Connection): void {
  if (!heldConnections[connection.key]) return;
  delete heldConnections[connection.key];
  sendReport(`dropped ${connection.key}`);
  failConnection(connection);
}

function overridePrototype(): void {
  defineProperty(prototype, DISPATCH_SYMBOL, { value: dispatchOperation });
  forwardMember("url", "get", ({ url }) => url);
  forwardMember("readyState", "get", ({ readyState }) => readyState);
  forwardMember("bufferedAmount", "get", () => 0);
  forwardMember("protocol", "get", () => "");
  forwardMember("extensions", "get", () => "");
  forwardMember("binaryType", "get", ({ binaryType }) => binaryType);
  forwardMember("binaryType", "set", (connection, [value]) => {
    if (value === "blob" || value === "arraybuffer")
      connection.binaryType = value;
  });
  forwardMember("send", "value", ({ readyState }) => {
    if (readyState === CONNECTING) throw createConnectingError();
  });
  forwardMember("close", "value", cancelHandshake);
  for (const type of EVENT_TYPES) {
    overrideMember(
      `on${type}`,
      "get",
      ({ handlers }) => handlers.get(type) ?? null,
    );
    overrideMember(`on${type}`, "set", (connection, [handler]) =>
      setHandler(connection, type, handler),
    );
  }
}

/** The `construct` trap of the guarded `WebSocket` constructor. */
function createFacade(
  _: unknown,
  args: unknown[],
  newTarget: typeof WebSocket,
): EventTarget {
  if (!args.length)
    throw new TypeError(
      "Failed to construct 'WebSocket': 1 argument required, but only 0 present.",
    );
  // No array destructuring here: it calls an iterator that the page can replace.
  const url = resolveSocketUrl(`${args[0] as string}`);
  const protocols = parseProtocols(args[1]);
  const key = createKey();
  const facade = construct(NativeTarget, [], newTarget) as EventTarget;
  const connection: Connection = {
    key,
    facade,
    url,
    protocols,
    socket: undefined,
    readyState: CONNECTING,
    binaryType: "blob",
    handlers: new Map(),
  };
  heldConnections[key] = connection;
  setMapEntry(connectionsByFacade, facade, connection);
  sendReport(`handshake ${key} ${url} `);
  return facade;
}

/** Replaces the `WebSocket` constructor. Call it after `installFrameGuard`, since a facade delegates to the members that the prototype has now. */
export function installHandshakeGuard(): void {
  overridePrototype();
  const handler = { __proto__: null, construct: createFacade };
  const guardedConstructor = new NativeProxy(NativeSocket, handler);
  defineProperty(prototype, "constructor", { value: guardedConstructor });
  defineProperty(globalThis, "WebSocket", { value: guardedConstructor });
}

/** Opens or fails the connection whose handshake was reported with `key`. Ignores any other key. */
export function applyHandshakeDecision(key: string, isAllowed: boolean): void {
  const connection = heldConnections[key];
  if (!connection) return;
  delete heldConnections[key];
  if (!isAllowed) return failConnection(connection);
  try {
    sendReport(`sending ${key}`);
    connection.socket = new NativeSocket(connection.url, connection.protocols);
  } catch {
    // The constructor rejects mixed content and invalid subprotocols.
    return failConnection(connection);
  }
  setBinaryType(connection.socket, connection.binaryType);
  const forwardEvent = (event: Event) =>
    dispatchEvent(connection.facade, copyEvent(event));
  for (const type of EVENT_TYPES)
    addListener(connection.socket, type, forwardEvent);
}
