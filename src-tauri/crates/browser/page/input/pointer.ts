// The page's part in a click, hover or drag.
import { describeElement } from "../aria/names";
import { getRole, hasFieldRole, hasToggleRole } from "../aria/roles";
import { getCheckedState, isExpandable, isSelected } from "../aria/states";
import type { Point, PointerGuard } from "../bindings";
import { invalidateCaches } from "../dom/cache";
import { getBounds } from "../dom/geometry";
import { recordInputTime } from "../dom/mutations";
import { getFocusedElement, isWithin } from "../dom/traversal";
import { isRendered, isVisible } from "../dom/visibility";
import { waitUntil } from "../dom/waiting";
import { ActionabilityError } from "../errors";
import { type Sample, sampleElement } from "../fingerprint/sample";
import { getEditedField } from "../forms/blur";
import { recordExpectedFocus } from "../forms/focus";
import {
  acceptEditEffects,
  beginAgentEdit,
  endAgentEdit,
} from "../refs/edit-tracking";
import { isUnchanged } from "../refs/registry";
import { assertEnabled, findPointForIntent } from "./actionability";
import { disarmGuard, restrictPointerTo } from "./guard";
import {
  getInputTarget,
  recordControlAncestors,
  resolveHandle,
} from "./handles";

/**
 * A list of suggestions that opens under the resting pointer may defer highlighting that item until the next `mousemove`.
 * The driver's pointer jumps, so that event would come after it entered `element`, and the click would choose the other item.
 */
function flushDeferredHover(element: Element): void {
  const item = element.closest("li, [role=option]");
  const hoveredItem = item?.parentElement?.querySelector(":scope > :hover");
  if (!hoveredItem || hoveredItem === item || !getEditedField()) return;
  const { x, y, width, height } = getBounds(hoveredItem);
  hoveredItem.dispatchEvent(
    new MouseEvent("mousemove", {
      bubbles: true,
      composed: true,
      clientX: x + width / 2,
      clientY: y + height / 2,
    }),
  );
  invalidateCaches();
}

/** Checks the element of `handle` again, arms the guard unless `mode` is `none`, and returns the point for the pointer. */
export function armPointerGuard(handle: number, mode: PointerGuard): Point {
  const element = resolveHandle(handle);
  const target = getInputTarget(handle);
  const { intent, entry } = target;
  target.wasSelected = isSelected(element);
  recordControlAncestors(handle);
  if (mode !== "none") assertEnabled(element);
  flushDeferredHover(element);
  const point = findPointForIntent(intent, element);
  entry.sample.bounds = getBounds(element);
  if (
    intent.action === "select" ||
    hasToggleRole(element) ||
    hasFieldRole(element)
  )
    beginAgentEdit(entry);
  if (mode === "none") recordInputTime();
  else restrictPointerTo(entry, mode, target.hoverSample);
  return point;
}

/** Disarms the guard. Returns false if the input activated nothing, so that a retry is safe. */
export function finishPointerInput(handle: number): boolean {
  const delivery = disarmGuard();
  if (delivery === "stopped" || delivery === "missed") endAgentEdit();
  acceptEditEffects();
  recordExpectedFocus();
  if (delivery === "delivered") return true;
  const { entry } = getInputTarget(handle);
  const { element, sample } = entry;
  // What the hover showed or hid must not make the retry stale.
  if (isUnchanged(entry, "hover-effects"))
    entry.sample = sampleElement(element, sample);
  return (
    delivery === "pressed" && mayPressHaveActivated(handle, element, sample)
  );
}

/** True if `element` is a field, or wraps the one that has the focus. */
function isFieldOrFocusedWrapper(element: Element): boolean {
  const focusedElement = getFocusedElement();
  return (
    hasFieldRole(element) ||
    (!!focusedElement &&
      hasFieldRole(focusedElement) &&
      isWithin(focusedElement, element))
  );
}

/** True if a press with no click may have activated `element`, whose `sample` is from before the press. */
function mayPressHaveActivated(
  handle: number,
  element: Element,
  sample: Sample,
): boolean {
  // A menu opens on the press, and may cover its own button.
  if (isExpandable(element) || element.hasAttribute("aria-haspopup"))
    return true;
  if (location.href !== sample.fingerprint.frame) return true;
  const { role } = sample.fingerprint;
  const requiresClick = hasToggleRole(element) || /^(button|link)$/.test(role);
  // The press may select an option and close its list, or focus a field and show its suggestions.
  if (
    !requiresClick &&
    (!isRendered(element) || isFieldOrFocusedWrapper(element))
  )
    return true;
  // An option of a list that is still opening moves away from the release. It shows whether the press selected it.
  const isSelectionUnchanged =
    /^(option|tab)$/.test(role) &&
    isSelected(element) === getInputTarget(handle).wasSelected;
  const { x, y } = getBounds(element);
  const wasReplacedOrMoved =
    resolveHandle(handle) !== element ||
    x !== sample.bounds.x ||
    y !== sample.bounds.y;
  return !wasReplacedOrMoved || !(requiresClick || isSelectionUnchanged);
}

/** Disarms the guard, and returns whether the press that starts a drag reached its target. */
export function finishDragPress(): boolean {
  const delivery = disarmGuard();
  return delivery === "pressed" || delivery === "delivered";
}

/** Returns whether the checked state becomes `expected` within `timeoutMs`. A `timeoutMs` of 0 is the check before the click. */
export async function waitForCheckedState(
  handle: number,
  expected: boolean,
  timeoutMs: number,
): Promise<boolean> {
  const { element } = getInputTarget(handle).entry;
  const readState = () =>
    getCheckedState(element.isConnected ? element : resolveHandle(handle));
  const isAfterClick = timeoutMs > 0;
  if (
    !isAfterClick &&
    !expected &&
    readState() === true &&
    getRole(element) === "radio"
  ) {
    throw new ActionabilityError(
      "ELEMENT_UNUSABLE",
      `${describeElement(element)} is a radio button. Choose another of its group to clear it.`,
    );
  }
  // A click may remove the element, as in a to-do list.
  return waitUntil(
    () => (isAfterClick && !element.isConnected) || readState() === expected,
    timeoutMs,
  );
}

/** Returns whether the overlay of `handle` disappears within `timeoutMs`. */
export function waitForDismissal(
  handle: number,
  timeoutMs: number,
): Promise<boolean> {
  const { overlay } = getInputTarget(handle);
  return waitUntil(() => !overlay || !isVisible(overlay), timeoutMs);
}
