// What a take-over needs besides input events: a screencast does not show native pickers, and a headless browser has its own clipboard.
import type { Picker, TakeoverMethods } from "./bindings";
import { dispatchChangeEvents } from "./dom/events";

const PICKER_INPUT_TYPES = [
  "date",
  "datetime-local",
  "month",
  "week",
  "time",
  "color",
];

/** This script is evaluated again for every call, so its state is kept on the isolated world's global object. */
const state = globalThis as { pickerField?: Element | null };

/** The result is not always the focused element: a page's button can open the picker of a hidden field. */
function findFieldWithOpenPicker(root: Document | ShadowRoot): Element | null {
  const shadowRoot = root.activeElement?.shadowRoot;
  return (
    root.querySelector("select:open, input:open") ??
    (shadowRoot ? findFieldWithOpenPicker(shadowRoot) : null)
  );
}

function getOpenPicker(): Picker | null {
  const field = findFieldWithOpenPicker(document);
  if (
    field instanceof HTMLInputElement &&
    PICKER_INPUT_TYPES.includes(field.type)
  ) {
    const { type, value, min, max, step } = field;
    return { kind: "value", type, value, min, max, step };
  }
  // The picker of a customisable `<select>` is rendered in the page.
  if (
    !(field instanceof HTMLSelectElement) ||
    getComputedStyle(field).appearance === "base-select"
  )
    return null;
  const choices = [...field.options].map((option) => ({
    label: option.label,
    disabled: option.matches(":disabled") || option.hidden !== false,
    selected: option.selected,
  }));
  return { kind: "list", choices };
}

/** Called in every frame once one has an open picker, so that only that frame applies the operator's choice. */
function retainOpenPicker(): void {
  state.pickerField = findFieldWithOpenPicker(document);
}

function selectPickerOption(index: number): void {
  const select = state.pickerField;
  if (!(select instanceof HTMLSelectElement) || select.selectedIndex === index)
    return;
  select.selectedIndex = index;
  dispatchChangeEvents(select);
}

function setPickerValue(value: string): void {
  const input = state.pickerField;
  if (!(input instanceof HTMLInputElement) || input.value === value) return;
  input.value = value;
  dispatchChangeEvents(input);
}

/** Each frame has its own selection, so this returns text only in the focused frame, and never from a password field. */
function readSelectedText(): string | null {
  const isExcluded = document.activeElement?.matches(
    "iframe, frame, [type=password]",
  );
  return document.hasFocus() && !isExcluded
    ? (getSelection()?.toString() ?? null)
    : "";
}

const takeover: TakeoverMethods = {
  getOpenPicker,
  retainOpenPicker,
  selectPickerOption,
  setPickerValue,
  readSelectedText,
};
Object.assign(globalThis, { takeover });
