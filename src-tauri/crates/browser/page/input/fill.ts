// The page's part in filling a text field or a file input.
import { hasHitArea } from "../aria/hit-areas";
import { describeElement } from "../aria/names";
import type { FieldReadBack, FieldReport, FillPreparation } from "../bindings";
import { dispatchChangeEvents } from "../dom/events";
import { recordInputTime } from "../dom/mutations";
import { findClosest, getFocusedElement, isWithin } from "../dom/traversal";
import { sleep, waitForRender, waitForTask } from "../dom/waiting";
import { ActionabilityError } from "../errors";
import { recordEnteredValue } from "../forms/agent-edits";
import {
  detectInlineEditor,
  getEditedField,
  getUncommittedField,
  hasSuggestions,
  isInlineEditor,
  reportAfterBlur,
  restoreFocus,
} from "../forms/blur";
import { acceptsText, getDisplayValue } from "../forms/field";
import { recordExpectedFocus } from "../forms/focus";
import {
  beginFill,
  focusAndFindEditor,
  reportValueMismatch,
} from "../forms/text-fields";
import { acceptEditEffects, beginAgentEdit } from "../refs/edit-tracking";
import { createEntry } from "../refs/registry";
import { assertEnabled, findPointerPoint } from "./actionability";
import { restrictKeysTo } from "./guard";
import { getInputTarget, resolveHandle } from "./handles";

const MASK_PROPERTY = "-webkit-text-security";

/** The field that `blurEditedField` blurred, with its value before the blur. */
let blurredField: { field: HTMLElement; value: string } | undefined;

/** Focuses `field`. If the page swaps in an editor, rebinds `handle` to that and returns it. */
async function focusField(handle: number, field: Element): Promise<Element> {
  const editor = await focusAndFindEditor(field);
  if (!editor) return field;
  const target = getInputTarget(handle);
  target.entry = target.controlEntry = createEntry(editor);
  if ((field as HTMLElement).style.getPropertyValue(MASK_PROPERTY))
    maskField(handle);
  detectInlineEditor(editor);
  beginAgentEdit(target.entry);
  return editor;
}

/** Assigns `value` to the field of `handle`, or focuses it and arms the guard for the driver's keys. */
export async function prepareFill(
  handle: number,
  value: string,
): Promise<FillPreparation> {
  let field = resolveHandle(handle);
  assertEnabled(field);
  // Scrolls the field into view, and throws if it is covered.
  findPointerPoint(field);
  recordEnteredValue(value);
  const previousField = getUncommittedField();
  const previousValue = previousField ? getDisplayValue(previousField) : "";
  detectInlineEditor(field);
  beginAgentEdit(getInputTarget(handle).entry);
  recordInputTime();
  field = await focusField(handle, field);
  const method = beginFill(field, value);
  const isEmpty = !getDisplayValue(field);
  if (method === "assigned") {
    recordExpectedFocus();
  } else {
    // In an editable region, the focus is on the editing host, which is an ancestor of `field`.
    restrictKeysTo(
      findClosest(field, (ancestor) => isWithin(getFocusedElement(), ancestor)),
    );
  }
  if (!previousField || isWithin(previousField, field))
    return { method, isEmpty, previousField: null };
  // Focusing this field has blurred the previous one, which a framework renders in a later task.
  await waitForTask();
  return {
    method,
    isEmpty,
    previousField: reportAfterBlur(previousField, previousValue),
  };
}

/** Returns `field` or, if the page has re-rendered it, the focused text field. */
function findFilledField(field: Element): Element | null {
  if (field.isConnected) return field;
  const focusedElement = getFocusedElement();
  return focusedElement && acceptsText(focusedElement) ? focusedElement : null;
}

/** False if a blur could close `field` or its suggestions. */
function canBlurSafely(field: Element): field is HTMLInputElement {
  return (
    field === getFocusedElement() &&
    field instanceof HTMLInputElement &&
    !isInlineEditor(field) &&
    !hasSuggestions(field)
  );
}

/** Blurs and refocuses `field`, and reports any change that the page made to its value. */
async function checkValueAfterBlur(
  field: HTMLInputElement,
): Promise<FieldReport | null> {
  const typedValue = field.value;
  field.blur();
  await sleep(0);
  await waitForRender();
  const report = reportAfterBlur(field, typedValue);
  restoreFocus(field);
  await waitForTask();
  acceptEditEffects();
  recordExpectedFocus();
  return report;
}

/** Compares the field with `value` after the page's render, which may revert it. With `checkBlur`, also checks it after a blur. */
export async function readBackField(
  handle: number,
  value: string,
  checkBlur: boolean,
): Promise<FieldReadBack> {
  await waitForRender();
  acceptEditEffects();
  const field = findFilledField(getInputTarget(handle).entry.element);
  // A field may be removed once it has accepted its value, as that of a one-time code is.
  if (!field || !hasHitArea(field))
    return { afterInput: null, afterBlur: null };
  const afterInput = reportValueMismatch(field, value);
  const afterBlur =
    checkBlur && canBlurSafely(field) ? await checkValueAfterBlur(field) : null;
  return { afterInput, afterBlur };
}

/** Blurs the edited field, unless it is an inline editor or `needsSuggestions` and it has some. Returns whether it did. */
export function blurEditedField(needsSuggestions: boolean): boolean {
  const field = getEditedField();
  if (
    !field ||
    isInlineEditor(field) ||
    (needsSuggestions && hasSuggestions(field))
  )
    return false;
  blurredField = { field, value: getDisplayValue(field) };
  beginAgentEdit(createEntry(field));
  recordInputTime();
  field.blur();
  recordExpectedFocus();
  return true;
}

/** Reports any change to the field that `blurEditedField` blurred. Call it once the page is idle. */
export function reportBlurredField(refocus: boolean): FieldReport | null {
  if (!blurredField) return null;
  const { field, value } = blurredField;
  blurredField = undefined;
  const report = reportAfterBlur(field, value);
  if (refocus) restoreFocus(field);
  recordExpectedFocus();
  return report;
}

/** Renders the text of the field of `handle` as dots. */
export function maskField(handle: number): void {
  const field = resolveHandle(handle);
  if (field instanceof HTMLElement)
    field.style.setProperty(MASK_PROPERTY, "disc", "important");
}

/** Call just before an upload. Throws if the file input of `handle` does not accept `fileCount` files. */
export function checkFileCount(handle: number, fileCount: number): void {
  const input = resolveHandle(handle);
  recordInputTime();
  if (fileCount > 1 && !input.hasAttribute("multiple"))
    throw new ActionabilityError(
      "VALUE_REJECTED",
      `${describeElement(input)} takes one file.`,
    );
}

export function clearFileInput(handle: number): void {
  const input = resolveHandle(handle) as HTMLInputElement;
  recordInputTime();
  input.value = "";
  dispatchChangeEvents(input);
}
