// The rendered elements that a user clicks to operate a control.
import { findProxyBox } from "../dom/proxy-boxes";
import { isTransparent } from "../dom/style";
import { findClosest, getParent } from "../dom/traversal";
import { isRendered } from "../dom/visibility";
import { getLabels } from "./labels";
import { getRole } from "./roles";

/** In CSS pixels: the height of one control with its padding. */
export const MAX_WRAPPER_HEIGHT = 80;

/** True for the inputs that pages commonly hide and replace with their own rendering. */
export function isRestylableInput(
  element: Element,
): element is HTMLInputElement {
  return (
    element instanceof HTMLInputElement &&
    (/^(checkbox|radio|file)$/.test(element.type) ||
      getRole(element) === "combobox")
  );
}

/** Returns the element that displays `control`. For a restylable input, adds its labels, or falls back to its wrapper. */
export function getHitAreas(control: Element): Element[] {
  const proxyBox = findProxyBox(control);
  if (proxyBox) return [proxyBox];
  if (!isRestylableInput(control)) return isRendered(control) ? [control] : [];
  const labels = getRole(control) === "combobox" ? [] : getLabels(control);
  const hitAreas = [control, ...labels].filter(isRendered);
  if (hitAreas.length || control.type === "file" || !control.checkVisibility())
    return hitAreas;
  const wrapper = getParent(control);
  return wrapper &&
    isRendered(wrapper) &&
    wrapper.getBoundingClientRect().height <= MAX_WRAPPER_HEIGHT
    ? [wrapper]
    : [];
}

export function hasHitArea(control: Element): boolean {
  return getHitAreas(control).length > 0;
}

/** Ignores the transparency of an input itself, since a page then renders a replacement for it. */
export function hasVisibleHitArea(control: Element): boolean {
  const hidesControl = (ancestor: Element) =>
    isTransparent(ancestor) &&
    !(ancestor === control && ancestor.localName === "input");
  return getHitAreas(control).some(
    (hitArea) => !findClosest(hitArea, hidesControl),
  );
}
