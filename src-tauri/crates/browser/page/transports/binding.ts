// The channel from the transport guards to Rust.

/** The name of a CDP binding, and a parameter of the function in which Rust wraps this script. */
declare const BINDING: string;

/** If the binding is missing, every use of a guarded transport throws, so the guards fail closed. */
export const sendReport = (globalThis as unknown as Record<string, unknown>)[
  BINDING
] as (message: string) => void;

// Execution context ids repeat across processes, so a decision for an earlier document must not match a key of this one.
const keyPrefix = crypto.getRandomValues(new Uint32Array(2)).join("-");
let keyCount = 0;

/** Returns a unique key for a held handshake or frame. */
export function createKey(): string {
  keyCount++;
  return `${keyPrefix}.${keyCount}`;
}
