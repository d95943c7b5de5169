// Conversions of frame payloads. Those that run after a decision use no builtin that a page can replace.
import { uncurryThis } from "./natives";

export const PART_SEPARATOR = "\x1e";
/** Keeps the argument count of `String.fromCharCode` below the engine's limit. */
const CHUNK_SIZE = 8192;

const NativeUint8Array = Uint8Array;
const charCodeAt = uncurryThis<number>(String.prototype.charCodeAt);

/** Returns a string with one character for each byte of `data`. */
export function encodeBinaryString(
  data: ArrayBuffer | ArrayBufferView,
): string {
  const bytes = ArrayBuffer.isView(data)
    ? new NativeUint8Array(data.buffer, data.byteOffset, data.byteLength)
    : new NativeUint8Array(data);
  let payload = "";
  for (let offset = 0; offset < bytes.length; offset += CHUNK_SIZE) {
    payload += String.fromCharCode(
      ...bytes.subarray(offset, offset + CHUNK_SIZE),
    );
  }
  return payload;
}

export function decodeBinaryString(payload: string): Uint8Array {
  const bytes = new NativeUint8Array(payload.length);
  for (let index = 0; index < payload.length; index++)
    bytes[index] = charCodeAt(payload, index);
  return bytes;
}

/** Splits `payload` at each `PART_SEPARATOR`, and calls `handlePart` for each part. */
export function forEachPart(
  payload: string,
  handlePart: (part: string) => void,
): void {
  let part = "";
  for (let index = 0; index < payload.length; index++) {
    if (payload[index] === PART_SEPARATOR) {
      handlePart(part);
      part = "";
    } else {
      part += payload[index];
    }
  }
  handlePart(part);
}
