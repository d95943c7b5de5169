// Scrolls by a distance, or in search of text that the page has not rendered yet.
import type { ScrollResult } from "../bindings";
import {
  isInViewport,
  isScrollable,
  OVERFLOW_TOLERANCE,
  overflowsVertically,
} from "../dom/geometry";
import { recordInputTime } from "../dom/mutations";
import { isDialog } from "../dom/selectors";
import {
  findClosest,
  getElementAtPoint,
  queryAll,
  someChild,
} from "../dom/traversal";
import { isRendered, isVisible } from "../dom/visibility";
import { waitForAnimationFrame, waitForPaint, waitUntil } from "../dom/waiting";
import { isTextVisible } from "../observe/probe";
import { normalizeText } from "../text/normalize";
import { containsVisibleText, getVisibleLines } from "../text/reader";
import { resolveHandle } from "./handles";

const MIN_LIST_HEIGHT = 60;
const MAX_LISTS = 6;
/** Consecutive scroll positions overlap, since a virtual list renders only what is in view. */
const SCROLL_STEP_FRACTION = 0.9;
const MAX_REVEALED_LINE_LENGTH = 300;
const LOADING_SELECTOR =
  "[aria-busy=true], [role=progressbar], [class*=spinner], [class*=loading]";

function getScrollingElement(): Element {
  return document.scrollingElement ?? document.documentElement;
}

function isScrollableList(element: Element): boolean {
  return (
    element.clientHeight >= MIN_LIST_HEIGHT &&
    overflowsVertically(element) &&
    element.localName !== "textarea" &&
    isScrollable(element) &&
    isRendered(element)
  );
}

function getClientArea(element: Element): number {
  return element.clientWidth * element.clientHeight;
}

/** Finds the elements that scroll vertically, largest first. */
function findScrollableLists(): Element[] {
  return queryAll("*")
    .filter(isScrollableList)
    .toSorted((first, second) => getClientArea(second) - getClientArea(first))
    .slice(0, MAX_LISTS);
}

function findScrollContainers(): Element[] {
  return [getScrollingElement(), ...findScrollableLists()];
}

/** Finds the container that a scroll step with no target moves. */
export function findMainScrollContainer(): Element {
  const centerContainer = findClosest(
    getElementAtPoint({ x: innerWidth / 2, y: innerHeight / 2 }),
    isScrollable,
  );
  const page = getScrollingElement();
  const isPageScrollable = overflowsVertically(page);
  if (
    centerContainer &&
    (!isPageScrollable || findClosest(centerContainer, isDialog))
  )
    return centerContainer;
  return isPageScrollable ? page : (findScrollableLists()[0] ?? page);
}

/** Scrolls the nearest scroll container of the element of `handle`. */
export async function scrollElementBy(
  handle: number,
  left: number,
  top: number,
): Promise<void> {
  const element = resolveHandle(handle);
  recordInputTime();
  const container = findClosest(element, isScrollable) ?? getScrollingElement();
  container.scrollBy({ left, top, behavior: "instant" });
  await waitForAnimationFrame();
}

/** Scrolls the page and each list down by most of its height. */
export async function scrollForward(): Promise<ScrollResult> {
  // A list that has just grown must first observe its end leave the view, or it will not observe its return.
  await waitForAnimationFrame();
  const lists = findScrollableLists();
  const containers = [getScrollingElement(), ...lists];
  const wasAtTop = containers.every((container) => container.scrollTop < 1);
  recordInputTime();
  let hasMoved = false;
  for (const container of containers) {
    const previousTop = container.scrollTop;
    container.scrollBy({
      top: container.clientHeight * SCROLL_STEP_FRACTION,
      behavior: "instant",
    });
    if (container.scrollTop !== previousTop) hasMoved = true;
  }
  // A list loads more when its end enters the viewport, which requires the list itself to be there.
  const [largestList] = lists;
  if (!hasMoved && largestList && !isInViewport(largestList))
    largestList.scrollIntoView({ block: "end" });
  await waitForPaint();
  return { hasMoved, wasAtTop };
}

function canScrollDown(container: Element): boolean {
  return (
    container.scrollHeight - container.clientHeight - container.scrollTop >
    OVERFLOW_TOLERANCE
  );
}

function isPageLoadingContent(): boolean {
  return isTextVisible("Loading") || queryAll(LOADING_SELECTOR).some(isVisible);
}

/** Returns whether a container grows or `text` appears within `timeoutMs`. Waits longer while the page shows that it is loading. */
export async function waitForMoreContent(
  timeoutMs: number,
  text: string,
): Promise<boolean> {
  const containers = findScrollContainers();
  const hasMoreContent = () =>
    containers.some(canScrollDown) || isTextVisible(text);
  if (await waitUntil(hasMoreContent, timeoutMs)) return true;
  return isPageLoadingContent() && waitUntil(hasMoreContent, 3 * timeoutMs);
}

/** Scrolls every container to its top. Returns whether that changed the page's text, as it does in a virtual list. */
export async function scrollToTop(): Promise<boolean> {
  const previousText = document.documentElement.textContent;
  for (const container of findScrollContainers())
    container.scrollTo({ top: 0, behavior: "instant" });
  await waitForPaint();
  return previousText !== document.documentElement.textContent;
}

/** Descends from `element` into the first child that shows all of `text`, for as long as there is one. */
function findInnermostElementWithText(element: Element, text: string): Element {
  let innermost = element;
  someChild(element, (child) => {
    if (!(child instanceof Element) || !containsVisibleText(child, text))
      return false;
    innermost = findInnermostElementWithText(child, text);
    return true;
  });
  return innermost;
}

/** Scrolls `text` into view and returns its line, or returns null if the page does not show it. */
export function revealText(text: string): string | null {
  const expected = normalizeText(text);
  if (!isTextVisible(expected)) return null;
  const element = findInnermostElementWithText(
    document.documentElement,
    expected,
  );
  element.scrollIntoView({ block: "center", behavior: "instant" });
  const row =
    findClosest(element, (ancestor) =>
      ancestor.matches("tr, li, [role=row], [role=listitem]"),
    ) ?? element;
  const lines = getVisibleLines(row);
  const matchingLine =
    lines.find((line) => line.includes(expected)) ?? lines.join(" ");
  return matchingLine.slice(0, MAX_REVEALED_LINE_LENGTH);
}
