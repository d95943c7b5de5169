// Replaces and reads the text of an editor that keeps it outside the DOM. Typed text would be auto-indented and have
// its brackets closed, so this uses clipboard events, which do not touch the system's clipboard.

/** Editors read the legacy `keyCode`. */
const KEYS = {
  selectAll: { key: "a", code: "KeyA", keyCode: 65 },
  backspace: { key: "Backspace", code: "Backspace", keyCode: 8 },
  arrowRight: { key: "ArrowRight", code: "ArrowRight", keyCode: 39 },
};
const EVENT_OPTIONS = { bubbles: true, cancelable: true, composed: true };

function dispatchKey(input: Element, key: KeyboardEventInit): void {
  for (const type of ["keydown", "keyup"])
    input.dispatchEvent(new KeyboardEvent(type, { ...EVENT_OPTIONS, ...key }));
}

function selectAllText(input: Element): void {
  const modifier = navigator.platform.startsWith("Mac") ? "metaKey" : "ctrlKey";
  dispatchKey(input, { ...KEYS.selectAll, [modifier]: true });
}

function dispatchClipboardEvent(
  input: Element,
  type: "copy" | "paste",
  clipboardData: DataTransfer,
): void {
  input.dispatchEvent(
    new ClipboardEvent(type, { ...EVENT_OPTIONS, clipboardData }),
  );
}

/** `input` must have the focus. */
export function replaceEditorText(input: Element, text: string): void {
  selectAllText(input);
  if (!text) return dispatchKey(input, KEYS.backspace);
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  dispatchClipboardEvent(input, "paste", clipboardData);
}

/** Leaves the caret at the end of the text. */
export function readEditorText(input: Element): string {
  selectAllText(input);
  const clipboardData = new DataTransfer();
  dispatchClipboardEvent(input, "copy", clipboardData);
  // An editor that leaves copying to the browser puts the selection in its `<textarea>`.
  const text =
    clipboardData.getData("text/plain") ||
    (input instanceof HTMLTextAreaElement ? input.value : "");
  dispatchKey(input, KEYS.arrowRight);
  return text;
}
