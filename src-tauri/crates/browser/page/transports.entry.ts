// Guards the transports that the browser's request interception does not cover.
// It runs in the page's main world and in every worker, before any of their code.
//
// A page may later replace any builtin. So what is sent is always the immutable string that was reported, and between
// that string and the socket the code uses only syntax and functions captured at startup.
import { blockUninspectableTransports } from "./transports/blocked-transports";
import {
  applyFrameDecision,
  installFrameGuard,
} from "./transports/frame-guard";
import {
  applyHandshakeDecision,
  installHandshakeGuard,
} from "./transports/handshake-guard";
import { defineProperty, getOwnPropertyDescriptor } from "./transports/natives";

/** Parameters of the function in which Rust wraps this script. */
declare const BINDING: string;
declare const SECRET: string;

function applyDecision(secret: string, key: string, isAllowed: boolean): void {
  if (secret !== SECRET) return;
  applyFrameDecision(key, isAllowed);
  applyHandshakeDecision(key, isAllowed);
}

// A frame's initial document can pass its window on to the next document, in which case the guards are installed already.
if (getOwnPropertyDescriptor(globalThis, BINDING)?.configurable !== false) {
  installFrameGuard();
  installHandshakeGuard();
  blockUninspectableTransports();
  // Replacing the binding hides it from the page.
  defineProperty(globalThis, BINDING, {
    value: applyDecision,
    writable: false,
    enumerable: false,
    configurable: false,
  });
}
