/** Like `JSON.stringify`, but replaces each escaped lone surrogate, which Rust's parser rejects. */
export function serializeJson(value: unknown): string {
  // An escaped backslash is matched too, so that its second character does not start an escape.
  return JSON.stringify(value).replace(/\\(?:\\|ud[89a-f]..)/g, (escape) =>
    escape === "\\\\" ? escape : "\ufffd",
  );
}
