// The page's part in a key press.
import { describeElement } from "../aria/names";
import { getFocusedElement, isWithin } from "../dom/traversal";
import { ActionabilityError } from "../errors";
import { acceptsText } from "../forms/field";
import { recordExpectedFocus } from "../forms/focus";
import { acceptEditEffects, beginAgentEdit } from "../refs/edit-tracking";
import { resolveEntry } from "../refs/resolve";
import { disarmGuard, restrictKeysTo } from "./guard";
import {
  getInputTarget,
  recordControlAncestors,
  resolveHandle,
} from "./handles";

export function hasFocus(handle: number): boolean {
  return (
    isWithin(getFocusedElement(), getInputTarget(handle).entry.element) &&
    document.hasFocus()
  );
}

/** Checks that the element of `handle` is unchanged and has the focus, and admits keys only for it. */
export function armKeyGuard(handle: number): void {
  const target = getInputTarget(handle);
  const { entry, controlEntry, intent } = target;
  // The root elements have no fingerprint worth checking.
  const element = entry.element.matches("html, body")
    ? entry.element
    : resolveHandle(handle);
  if (controlEntry !== entry) resolveEntry(controlEntry);
  recordControlAncestors(handle);
  // Escape dismisses an overlay wherever the focus is.
  const isDismissal = intent.action === "dismiss";
  if (
    !isDismissal &&
    !isWithin(getFocusedElement() ?? document.documentElement, element)
  ) {
    throw new ActionabilityError(
      "STALE_ELEMENT",
      `${describeElement(element)} lost the focus, so no key was pressed.`,
    );
  }
  if (acceptsText(element) && intent.key !== "Enter")
    beginAgentEdit(target.entry);
  restrictKeysTo(isDismissal ? document.documentElement : element);
}

/** Disarms the guard, and returns whether the keys reached the element of `handle`. */
export function finishKeyInput(handle: number): boolean {
  const delivery = disarmGuard();
  // `readBackField` accepts the effects of a fill.
  if (getInputTarget(handle).intent.action !== "fill") acceptEditEffects();
  recordExpectedFocus();
  return delivery === "delivered";
}
