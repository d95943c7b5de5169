// Three levels of visibility: `hidesSubtree`, `isRendered` and `isVisible`.
import { memoize } from "./cache";
import { getScrollParent, overlapsViewport } from "./geometry";
import { getStyle, getStyleInfo, isTransparent } from "./style";
import { findClosest, someChild } from "./traversal";

/** In CSS pixels from the document's origin. A page hides an element by moving it further than this. */
const OFFSCREEN_OFFSET = -500;
const MAX_PANEL_DEPTH = 3;

/** True if nothing in `element` can be seen: it is not displayed, is collapsed or clipped to nothing, or is off screen. */
export const hidesSubtree = memoize((element: Element): boolean => {
  const { style, display } = getStyleInfo(element);
  if (display === "none") return true;
  if (
    display === "contents" ||
    element === document.body ||
    element === document.documentElement
  )
    return false;
  const { position } = style;
  const isOutOfFlow = position === "absolute" || position === "fixed";
  if (!isOutOfFlow && (display === "inline" || style.overflowY === "visible")) {
    return element.hasAttribute("hidden") && !element.clientHeight;
  }
  const box = element.getBoundingClientRect();
  if (style.overflowY !== "visible" && Math.min(box.width, box.height) <= 1) {
    // A fixed child escapes its parent's clipping.
    return !hasFixedChild(element);
  }
  if (!isOutOfFlow) return false;
  if (isClippedToNothing(style)) return true;
  const isOffScreen =
    position === "fixed" && box.width && box.height
      ? !overlapsViewport(box)
      : Math.min(box.right + scrollX, box.bottom + scrollY) <
          OFFSCREEN_OFFSET && !getScrollParent(element);
  return isOffScreen && !hasPanelOnScreen(element, MAX_PANEL_DEPTH);
});

/** A fixed descendant is positioned by the viewport, wherever its ancestor is. */
function hasPanelOnScreen(element: Element, depth: number): boolean {
  return someChild(element, (child) => {
    if (!(child instanceof Element)) return false;
    if (getStyle(child).position !== "fixed")
      return depth > 1 && hasPanelOnScreen(child, depth - 1);
    const box = child.getBoundingClientRect();
    return (
      box.width * box.height > 0 &&
      overlapsViewport(box) &&
      child.checkVisibility({ visibilityProperty: true, opacityProperty: true })
    );
  });
}

function hasFixedChild(element: Element): boolean {
  return someChild(
    element,
    (child) => child instanceof Element && getStyle(child).position === "fixed",
  );
}

function isClippedToNothing(style: CSSStyleDeclaration): boolean {
  return (
    /^rect\((0|1)px, (0|1)px/.test(style.clip) ||
    /^inset\((50|100)%\)/.test(style.clipPath)
  );
}

/** True if `element` occupies space. It may be transparent, like a control that appears on hover. */
export function isRendered(element: Element): boolean {
  if (!element.isConnected || findClosest(element, hidesSubtree)) return false;
  const box = element.getBoundingClientRect();
  if (box.width > 0 && box.height > 0)
    return element.checkVisibility({ visibilityProperty: true });
  return someChild(element, (child) =>
    child instanceof Element
      ? isRendered(child)
      : getStyleInfo(element).display === "contents" &&
        !!child.nodeValue?.trim(),
  );
}

/** True if `element` is rendered and not transparent. */
export function isVisible(element: Element): boolean {
  return isRendered(element) && !findClosest(element, isTransparent);
}
