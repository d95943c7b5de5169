// Element states, from native properties or ARIA attributes.
import { findClosest } from "../dom/traversal";

export function isDisabled(element: Element): boolean {
  return (
    element.matches(":disabled") ||
    !!findClosest(
      element,
      (ancestor) => ancestor.getAttribute("aria-disabled") === "true",
    )
  );
}

/** Also reads the state of a toggle button. */
export function getCheckedState(element: Element): boolean | "mixed" {
  if (element instanceof HTMLInputElement)
    return element.indeterminate ? "mixed" : element.checked;
  const state =
    element.getAttribute("aria-checked") ??
    element.getAttribute("aria-pressed");
  return state === "mixed" ? state : state === "true";
}

/** Returns undefined if `element` cannot be expanded. */
export function getExpandedState(element: Element): boolean | undefined {
  if (element.localName === "summary")
    return element.parentElement?.hasAttribute("open");
  const state = element.getAttribute("aria-expanded");
  return state === null ? undefined : state === "true";
}

export function isExpandable(element: Element): boolean {
  return getExpandedState(element) !== undefined;
}

export function isSelected(element: Element): boolean {
  return element.matches("option:checked, [aria-selected=true]");
}
