// Checks that an element is enabled, and finds a point at which the pointer reaches it.
import { getHitAreas } from "../aria/hit-areas";
import { describeElement } from "../aria/names";
import { isWidget } from "../aria/roles";
import { isDisabled } from "../aria/states";
import {
  type InputIntent,
  type Point,
  RETRY_UNTIL_DEADLINE,
} from "../bindings";
import { invalidateCaches } from "../dom/cache";
import { computeFrameTransform, getFrameOwner } from "../dom/frames";
import { getScrollParent } from "../dom/geometry";
import { getAreaRect } from "../dom/proxy-boxes";
import { isDialog } from "../dom/selectors";
import { getStyleInfo, isFixedOrSticky } from "../dom/style";
import {
  findClosest,
  findDescendants,
  getElementAtPoint,
  isWithin,
} from "../dom/traversal";
import { isRendered } from "../dom/visibility";
import { ActionabilityError } from "../errors";
import { findDismissControls, findOverlays } from "../observe/overlays";
import { getShortText } from "../text/reader";
import { hitsTarget } from "./hit-test";

/** Fractions of a box's width and height. */
type Offset = readonly [x: number, y: number];

interface PointSearch {
  /** Returns the points to try at the current scroll position, best first. */
  getCandidatePoints(): Point[];
  acceptsHit(hit: Element | null): boolean;
  scrollIntoView(block: ScrollLogicalPosition): void;
}

const BOX_OFFSETS: Offset[] = [
  [0.5, 0.5],
  [0.25, 0.5],
  [0.75, 0.5],
  [0.5, 0.2],
  [0.5, 0.8],
  [0.06, 0.15],
  [0.94, 0.85],
];
const GRID_SIZE = 12;
const GRID_OFFSETS = Array.from(
  { length: GRID_SIZE ** 2 },
  (_, index): Offset => {
    const column = index % GRID_SIZE;
    const row = Math.floor(index / GRID_SIZE);
    return [(column + 0.5) / GRID_SIZE, (row + 0.5) / GRID_SIZE];
  },
);
/** An SVG shape or an `<area>` may cover none of the `BOX_OFFSETS`. */
const SVG_OFFSETS = [...BOX_OFFSETS, ...GRID_OFFSETS];
/** The first attempt does not scroll. If a sticky header or footer covers the element, another alignment may uncover it. */
const SCROLL_ALIGNMENTS = [null, "center", "end", "start"] as const;
const MAX_CLIENT_RECTS = 3;
/** Long enough for a dialog to fade out. A dialog that stays needs input, so a longer wait is useless. */
const FADE_OUT_TIMEOUT_MS = 1500;

export function assertEnabled(element: Element): void {
  if (isDisabled(element))
    throw new ActionabilityError(
      "ELEMENT_UNUSABLE",
      `${describeElement(element)} is disabled.`,
      RETRY_UNTIL_DEADLINE,
    );
}

/** Returns points in the part of `rect` that is in the viewport and, where `rect` is larger, in the scroll container. */
function getPointsInRect(rect: DOMRect, hitArea: Element): Point[] {
  let left = Math.max(rect.left, 0);
  let top = Math.max(rect.top, 0);
  let right = Math.min(rect.right, innerWidth);
  let bottom = Math.min(rect.bottom, innerHeight);
  const containerRect = getScrollParent(hitArea)?.getBoundingClientRect();
  if (containerRect && rect.height > containerRect.height) {
    top = Math.max(top, containerRect.top);
    bottom = Math.min(bottom, containerRect.bottom);
  }
  if (containerRect && rect.width > containerRect.width) {
    left = Math.max(left, containerRect.left);
    right = Math.min(right, containerRect.right);
  }
  if (right <= left || bottom <= top) return [];
  const offsets =
    hitArea instanceof SVGElement || hitArea instanceof HTMLAreaElement
      ? SVG_OFFSETS
      : BOX_OFFSETS;
  return offsets.map(([x, y]) => ({
    x: left + x * (right - left),
    y: top + y * (bottom - top),
  }));
}

function getPointsInElement(element: Element): Point[] {
  const hasBox = getStyleInfo(element).display !== "contents";
  const rects = hasBox
    ? [...element.getClientRects()].filter((rect) => rect.width && rect.height)
    : [];
  if (!rects.length)
    return findDescendants(element, isRendered, 2).flatMap(getPointsInElement);
  return rects
    .slice(0, MAX_CLIENT_RECTS)
    .flatMap((rect) => getPointsInRect(rect, element));
}

/** Returns the first point of `search` with an accepted hit, scrolling only if necessary. Throws if `element` is obscured. */
function findUnobscuredPoint(element: Element, search: PointSearch): Point {
  let obscuringElement: Element | null = null;
  for (const alignment of SCROLL_ALIGNMENTS) {
    if (alignment) {
      search.scrollIntoView(alignment);
      invalidateCaches();
    }
    for (const [index, point] of search.getCandidatePoints().entries()) {
      const hit = getElementAtPoint(point);
      if (search.acceptsHit(hit)) return point;
      if (index === 0 && (!obscuringElement || alignment === "center"))
        obscuringElement = hit;
    }
  }
  throw createObscuredError(element, obscuringElement);
}

/** Finds a point whose hit satisfies `acceptsHit`, which by default means that a click there operates `element`. */
export function findPointerPoint(
  element: Element,
  acceptsHit = (hit: Element | null) => hitsTarget(hit, element),
): Point {
  const hitAreas = getHitAreas(element);
  const lastHitArea = hitAreas.at(-1);
  if (!lastHitArea)
    throw new ActionabilityError(
      "NOT_FOUND",
      `${describeElement(element)} is not visible.`,
      RETRY_UNTIL_DEADLINE,
    );
  return findUnobscuredPoint(element, {
    getCandidatePoints: () =>
      element instanceof HTMLAreaElement
        ? getPointsInRect(getAreaRect(element, lastHitArea), element)
        : hitAreas.flatMap(getPointsInElement),
    acceptsHit,
    scrollIntoView: (block) =>
      lastHitArea.scrollIntoView({
        block,
        inline: "center",
        behavior: "instant",
      }),
  });
}

/** Returns the point of `intent`, or finds one on `element`. A hover or a drop may be over any descendant. */
export function findPointForIntent(
  intent: Pick<InputIntent, "action" | "point">,
  element: Element,
): Point {
  if (intent.point) return intent.point;
  if (intent.action !== "hover" && intent.action !== "drop")
    return findPointerPoint(element);
  return findPointerPoint(
    element,
    (hit) => isWithin(hit, element) || hitsTarget(hit, element),
  );
}

/** Converts `framePoint` in the child frame `frameId` to this frame's coordinates, scrolling until nothing covers it. */
export function mapFramePoint(frameId: string, framePoint: Point): Point {
  const owner = getFrameOwner(frameId);
  const transformPoint = (): Point => {
    const { x, y, scale } = computeFrameTransform(owner);
    return { x: x + framePoint.x * scale, y: y + framePoint.y * scale };
  };
  return findUnobscuredPoint(owner, {
    getCandidatePoints: () => [transformPoint()],
    acceptsHit: (hit) => hit === owner,
    scrollIntoView(block) {
      owner.scrollIntoView({ block, inline: "nearest", behavior: "instant" });
      // In a frame that is taller than the viewport, the point may still be outside it.
      const distanceFromCenter = transformPoint().y - innerHeight / 2;
      if (Math.abs(distanceFromCenter) > innerHeight / 2) {
        (getScrollParent(owner) ?? window).scrollBy({
          top: distanceFromCenter,
          behavior: "instant",
        });
      }
    },
  });
}

function isLoadingOverlay(overlay: Element): boolean {
  return (
    overlay.matches("[aria-busy=true], :has([role=progressbar])") ||
    /loading|wait/i.test(getShortText(overlay))
  );
}

/** Explains why the pointer reaches `hit` instead of `element`. */
function createObscuredError(
  element: Element,
  hit: Element | null,
): ActionabilityError {
  const description = describeElement(element);
  if (!hit) {
    return new ActionabilityError(
      "ELEMENT_OBSCURED",
      `${description} is outside the viewport and cannot be scrolled into it.`,
      FADE_OUT_TIMEOUT_MS,
    );
  }
  if (isWithin(hit, element)) {
    const innerControl = describeElement(findClosest(hit, isWidget) ?? hit);
    return new ActionabilityError(
      "AMBIGUOUS_TARGET",
      `${description} is filled by other controls, such as ${innerControl}. Name one of them.`,
    );
  }
  const otherOverlays = findOverlays().filter(
    (overlay) => !isWithin(element, overlay),
  );
  const coveringOverlay =
    otherOverlays.find((overlay) => isWithin(hit, overlay)) ??
    otherOverlays.find(isDialog);
  if (!coveringOverlay && isWithin(element, hit)) {
    return new ActionabilityError(
      "ELEMENT_UNUSABLE",
      `${description} does not take the pointer.`,
      RETRY_UNTIL_DEADLINE,
    );
  }
  const dismissControl =
    coveringOverlay && findDismissControls(coveringOverlay)[0];
  const advice = dismissControl
    ? ` A dismiss step would close it with ${describeElement(dismissControl)}.`
    : "";
  const coveringElement =
    coveringOverlay ?? findClosest(hit, isFixedOrSticky) ?? hit;
  const mayBeTemporary = !coveringOverlay || isLoadingOverlay(coveringOverlay);
  return new ActionabilityError(
    "ELEMENT_OBSCURED",
    `${description} is covered by ${describeElement(coveringElement)}.${advice}`,
    mayBeTemporary ? RETRY_UNTIL_DEADLINE : FADE_OUT_TIMEOUT_MS,
  );
}
