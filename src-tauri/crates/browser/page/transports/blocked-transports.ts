// Blocks the transports whose messages cannot be inspected, and reports each attempt to use one.
import { sendReport } from "./binding";
import { defineProperty, NativeDOMException } from "./natives";

function getInterfacePrototype(interfaceName: string): object | undefined {
  return (
    globalThis as unknown as Record<string, { prototype: object } | undefined>
  )[interfaceName]?.prototype;
}

/** Replaces the function `name` of `owner`, if it exists, with one that reports `transport` and throws. */
function blockFunction(
  owner: object | undefined,
  name: string,
  transport: string,
): void {
  if (!owner || !(owner as Record<string, unknown>)[name]) return;
  // Not an arrow function, so that it also replaces a constructor.
  const throwBlockedError = function () {
    sendReport(`closed ${transport}`);
    throw new NativeDOMException(
      `${transport} is not available in this browser.`,
      "NotAllowedError",
    );
  };
  defineProperty(owner, name, { value: throwBlockedError });
}

export function blockUninspectableTransports(): void {
  blockFunction(globalThis, "WebSocketStream", "WebSocketStream");
  blockFunction(
    getInterfacePrototype("RTCPeerConnection"),
    "createDataChannel",
    "a WebRTC data channel",
  );
  blockFunction(
    getInterfacePrototype("RTCDataChannel"),
    "send",
    "a WebRTC data channel",
  );
  blockFunction(
    getInterfacePrototype("BackgroundFetchManager"),
    "fetch",
    "Background Fetch",
  );
}
