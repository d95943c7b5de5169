// The areas that a screenshot can be clipped to.
import type { Rect, Target } from "../bindings";
import { getBounds } from "../dom/geometry";
import { locateElement } from "../refs/locate";

/** Returns the viewport bounds of `target`, after scrolling it into view if `scrollIntoView` is true. */
export function getElementBounds(
  target: Target,
  scrollIntoView: boolean,
): Rect {
  const element = locateElement(target);
  if (scrollIntoView)
    element.scrollIntoView({ block: "nearest", behavior: "instant" });
  return getBounds(element);
}

export function getDocumentBounds(): Rect {
  const { scrollWidth, scrollHeight } = document.documentElement;
  return { x: 0, y: 0, width: scrollWidth, height: scrollHeight };
}
