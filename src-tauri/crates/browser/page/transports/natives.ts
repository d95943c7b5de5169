// Builtins captured before any page script runs, for code in the main world that the page must not influence.

export type Method = (this: never, ...args: never[]) => unknown;

export const CONNECTING = 0;
export const OPEN = 1;
export const CLOSING = 2;
export const CLOSED = 3;

export const { apply, construct, defineProperty, getOwnPropertyDescriptor } =
  Reflect;
export const NativeProxy = Proxy;
export const NativeDOMException = DOMException;

/** Converts `method` to a function that takes its `this` value as the first argument. */
export function uncurryThis<Result>(method: Method | undefined) {
  return (receiver: unknown, ...args: unknown[]) =>
    apply(method as Method, receiver, args) as Result;
}

export function captureGetter<Result>(prototype: object, name: string) {
  return uncurryThis<Result>(getOwnPropertyDescriptor(prototype, name)?.get);
}

export function captureSetter(prototype: object, name: string) {
  return uncurryThis(getOwnPropertyDescriptor(prototype, name)?.set);
}

export const addListener = uncurryThis(EventTarget.prototype.addEventListener);

/** Creates a string-keyed table that has no prototype for a page to modify. */
export function createTable<Value>(): Record<string, Value> {
  return { __proto__: null } as unknown as Record<string, Value>;
}

/** Returns a proxy that calls `replacement`, but has the name, length and source text of a native function. */
export function interceptMethod(
  nativeMethod: Method,
  replacement: (socket: WebSocket, args: unknown[]) => unknown,
): Method {
  // With a prototype, the handler would inherit any traps that a page adds to `Object.prototype`.
  const handler = {
    __proto__: null,
    apply: (_: Method, socket: WebSocket, args: unknown[]) =>
      replacement(socket, args),
  };
  return new NativeProxy(nativeMethod, handler);
}

export function createConnectingError(): DOMException {
  return new NativeDOMException(
    "Failed to execute 'send' on 'WebSocket': Still in CONNECTING state.",
    "InvalidStateError",
  );
}
