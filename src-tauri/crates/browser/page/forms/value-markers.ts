// A field's value inside a longer text is wrapped in markers, and the reply carries that field's signals.
// `value_markers.rs` replaces each marked span with the value or a mask, so this needs no second round trip.
import {
  type Field,
  MARKER_END,
  MARKER_SEPARATOR,
  MARKER_START,
} from "../bindings";
import { readField } from "./field";

const MARKER = new RegExp(
  `${MARKER_START}\\d*${MARKER_SEPARATOR}?|[${MARKER_SEPARATOR}${MARKER_END}]`,
  "g",
);
const MARKED_FIELD_ID = new RegExp(
  `${MARKER_START}(\\d+)${MARKER_SEPARATOR}`,
  "g",
);
/** The value of an evicted field is masked. */
const MAX_FIELDS = 20_000;

const fieldIds = new WeakMap<Element, number>();
const fieldsById = new Map<number, Field>();
let nextFieldId = 0;

export const stripMarkers = (text: string): string => text.replace(MARKER, "");

/** `text` is the value of `element`, or is derived from it. */
export function markValue(element: Element, text: string): string {
  const id = fieldIds.get(element) ?? nextFieldId++;
  fieldIds.set(element, id);
  fieldsById.set(id, readField(element));
  if (fieldsById.size > MAX_FIELDS)
    fieldsById.delete(fieldsById.keys().next().value!);
  return `${MARKER_START}${id}${MARKER_SEPARATOR}${stripMarkers(text)}${MARKER_END}`;
}

/** The fields that the markers in `text` refer to, by id. Null if `text` has no marker. */
export function getMarkedFields(
  text: string,
): Record<string, Field | undefined> | null {
  if (!text.includes(MARKER_START)) return null;
  return Object.fromEntries(
    text
      .matchAll(MARKED_FIELD_ID)
      .map(([, id]) => [id, fieldsById.get(Number(id))]),
  );
}
