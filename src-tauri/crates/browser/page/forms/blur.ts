// Tracks whether an edited field has been blurred, since a page may reformat or replace its value then.
import { getRole } from "../aria/roles";
import { isExpandable } from "../aria/states";
import type { FieldReport } from "../bindings";
import { isEditorInput } from "../dom/proxy-boxes";
import { findClosest, getFocusedElement, getParent } from "../dom/traversal";
import { isRendered } from "../dom/visibility";
import { getShortText } from "../text/reader";
import { wasEditedByAgent } from "./agent-edits";
import { acceptsText, getDisplayValue } from "./field";
import { reportValueMismatch } from "./text-fields";

const inlineEditorFlags = new WeakMap<Element, boolean>();
/** The value that a field held when it regained the focus after a blur. */
const committedValues = new WeakMap<Element, string>();

/** Call before a fill focuses `field`. An inline editor has no label, and either has the focus already or is in a table cell. */
export function detectInlineEditor(field: Element): void {
  if (inlineEditorFlags.has(field)) return;
  const hasLabel = field instanceof HTMLInputElement && !!field.labels?.length;
  const isInCell = !!findClosest(field, (ancestor) =>
    ancestor.matches("td, [role=gridcell], [role=cell]"),
  );
  inlineEditorFlags.set(
    field,
    !hasLabel && (getFocusedElement() === field || isInCell),
  );
}

export function isInlineEditor(field: Element): boolean {
  return inlineEditorFlags.get(field) ?? false;
}

export function hasSuggestions(field: Element): boolean {
  return (
    /combobox|searchbox/.test(getRole(field)) ||
    isExpandable(field) ||
    field.matches("[list], [aria-autocomplete], [aria-haspopup]")
  );
}

/** Returns the focused text field, if the agent has edited it. */
export function getEditedField(): HTMLElement | null {
  const field = getFocusedElement();
  return field instanceof HTMLElement &&
    wasEditedByAgent(field) &&
    acceptsText(field)
    ? field
    : null;
}

/** Returns the focused text field, if the page has not seen a blur since its last edit. */
export function getUncommittedField(): HTMLElement | null {
  const field = getEditedField();
  return field && committedValues.get(field) !== getDisplayValue(field)
    ? field
    : null;
}

export function restoreFocus(field: HTMLElement): void {
  field.focus({ preventScroll: true });
  // A framework renders its editing format in a microtask.
  queueMicrotask(() => committedValues.set(field, getDisplayValue(field)));
}

/** Reports `field` after a blur, unless it still holds `previousValue`, has closed, or has turned that value into a tag. */
export function reportAfterBlur(
  field: Element,
  previousValue: string,
): FieldReport | null {
  if (
    !isRendered(field) ||
    isEditorInput(field) ||
    getDisplayValue(field) === previousValue ||
    !previousValue
  )
    return null;
  const parent = getParent(field);
  const containers = [parent, parent && getParent(parent)];
  const hasTag =
    !getDisplayValue(field) &&
    containers.some(
      (container) =>
        container && getShortText(container).includes(previousValue),
    );
  return hasTag ? null : reportValueMismatch(field, previousValue);
}
