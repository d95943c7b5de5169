// Decides whether a click on one element operates another.
import { MAX_WRAPPER_HEIGHT } from "../aria/hit-areas";
import { getName } from "../aria/names";
import { isWidget } from "../aria/roles";
import { findProxyBox, isEditorInput } from "../dom/proxy-boxes";
import { isFixedOrSticky } from "../dom/style";
import {
  findClosest,
  findDescendants,
  getParent,
  isWithin,
} from "../dom/traversal";
import { isRendered } from "../dom/visibility";
import { getShortText } from "../text/reader";

/** True if a click on `hit` operates `target`, and not another control inside it. */
export function hitsTarget(hit: Element | null, target: Element): boolean {
  const editor = isEditorInput(target) ? findProxyBox(target) : undefined;
  const hitArea = findClosest(
    hit,
    (ancestor) =>
      ancestor === target ||
      ancestor === editor ||
      (ancestor instanceof HTMLLabelElement && ancestor.control === target),
  );
  if (!hitArea) return !!hit && isInputDecoration(hit, target);
  const innermostControl = findClosest(
    hit,
    (ancestor) => ancestor === hitArea || isWidget(ancestor),
  )!;
  if (innermostControl === hitArea) return true;
  // A wrapper with one widget and no other text represents that widget.
  return (
    hitArea === target &&
    !isWidget(target) &&
    findDescendants(target, isWidget, 2).length === 1 &&
    getName(innermostControl).includes(getShortText(target))
  );
}

/** True if `hit` is a decoration of `input`, such as a placeholder or a check mark, that covers it within a small shared wrapper. */
function isInputDecoration(hit: Element, input: Element): boolean {
  if (
    !(input instanceof HTMLInputElement) ||
    /^(submit|button|image|reset)$/.test(input.type)
  )
    return false;
  const wrapper = findClosest(getParent(input), (ancestor) =>
    isWithin(hit, ancestor),
  );
  if (
    !wrapper ||
    wrapper === document.body ||
    wrapper.getBoundingClientRect().height > MAX_WRAPPER_HEIGHT
  )
    return false;
  const isInFloatingLayer =
    findClosest(
      hit,
      (ancestor) => ancestor === wrapper || isFixedOrSticky(ancestor),
    ) !== wrapper;
  if (isInFloatingLayer) return false;
  const mayReceiveClick = (widget: Element) =>
    isWithin(hit, widget) ||
    (widget.localName === "input" && isRendered(widget));
  return !findDescendants(wrapper, isWidget, 3).some(
    (widget) => widget !== input && mayReceiveClick(widget),
  );
}
