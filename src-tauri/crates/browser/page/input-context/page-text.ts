// Reads legible text near an element, within a length budget.
import { createLiveQuery } from "../dom/live-query";
import { DIALOG_SELECTOR, HEADING_SELECTOR } from "../dom/selectors";
import { findClosest, getParent } from "../dom/traversal";
import { isVisible } from "../dom/visibility";
import { normalizeText, splitLines, truncateText } from "../text/normalize";
import { createTextReader, getTextNodeData } from "../text/reader";

/** `backward` reads from the end, and so keeps the end of a text that is too long. */
type Direction = "forward" | "backward";

export const MAX_SUMMARY_LENGTH = 6000;
const MAX_LINE_LENGTH = 500;
const MAX_SIBLING_NODES = 80;
const MAX_PRECEDING_LINE_LENGTH = 80;
const MAX_PRECEDING_LINE_DEPTH = 3;
const MAX_HEADING_SEARCH_NODES = 400;
const MAX_HEADING_LENGTH = 200;
const MAX_PAGE_HEADINGS = 8;

const queryPageHeadings = createLiveQuery("h1");

/** True for the navigation, banner, search and footer that every page of a site repeats. */
export function isBoilerplate(element: Element): boolean {
  return element.matches(
    "nav, [role=navigation], [role=banner], [role=contentinfo], [role=search], body > footer",
  );
}

/** Returns null if the element is too large for a summary. */
export const readLegibleText = createTextReader({
  maxNodes: 1500,
  maxLength: MAX_SUMMARY_LENGTH,
  legibleOnly: true,
  shouldSkip: isBoilerplate,
});

/** Reads about `maxLength` characters of `node`. */
export function readExcerpt(
  node: Node,
  maxLength: number,
  direction: Direction,
): string {
  if (!(node instanceof Element)) return getTextNodeData(node);
  const text = readLegibleText(node);
  if (text !== null && text.length <= maxLength) return text;
  const isForward = direction === "forward";
  if (node.firstElementChild)
    return readSiblings(
      isForward ? node.firstChild : node.lastChild,
      maxLength,
      direction,
    );
  if (text === null) return "";
  return isForward ? text.slice(0, maxLength) : text.slice(-maxLength);
}

/** Reads about `maxLength` characters from `start` and its siblings in `direction`. */
export function readSiblings(
  start: Node | null,
  maxLength: number,
  direction: Direction,
): string {
  const isForward = direction === "forward";
  let text = "";
  let node = start;
  for (
    let count = 0;
    node && text.length < maxLength && count < MAX_SIBLING_NODES;
    count++
  ) {
    const excerpt = readExcerpt(node, maxLength - text.length, direction);
    text = isForward ? text + excerpt : excerpt + text;
    node = isForward ? node.nextSibling : node.previousSibling;
  }
  return text;
}

export function truncateLine(line: string): string {
  return truncateText(line, MAX_LINE_LENGTH);
}

export function readLine(element: Element): string {
  const text = readLegibleText(element) ?? "";
  return truncateLine(normalizeText(text.toWellFormed()));
}

export function splitTruncatedLines(text: string): string[] {
  return splitLines(text.toWellFormed()).map(truncateLine);
}

/** Returns the line of text just before `element`. */
export function getPrecedingLine(element: Element): string {
  let ancestor: Element | null = element;
  for (let depth = 0; ancestor && depth < MAX_PRECEDING_LINE_DEPTH; depth++) {
    const line = splitLines(
      readSiblings(
        ancestor.previousSibling,
        MAX_PRECEDING_LINE_LENGTH,
        "backward",
      ),
    ).at(-1);
    if (line) return line;
    ancestor = getParent(ancestor);
  }
  return "";
}

/** Returns the text of the last legible heading before `control` in document order. */
export function findPrecedingHeading(control: Element): string {
  let remainingNodes = MAX_HEADING_SEARCH_NODES;

  /** Searches `start`, its earlier siblings and their descendants, last first. */
  function searchBackward(start: Element | null): Element | null {
    for (
      let element = start;
      element && remainingNodes > 0;
      element = element.previousElementSibling
    ) {
      remainingNodes--;
      if (element.matches(HEADING_SELECTOR)) {
        if (readLegibleText(element)?.trim()) return element;
      } else if (readLegibleText(element) !== "") {
        const heading = searchBackward(element.lastElementChild);
        if (heading) return heading;
      }
    }
    return null;
  }

  for (
    let ancestor: Element | null = control;
    ancestor && remainingNodes > 0;
    ancestor = getParent(ancestor)
  ) {
    const heading = searchBackward(ancestor.previousElementSibling);
    if (heading)
      return truncateText(
        normalizeText(readLegibleText(heading) ?? ""),
        MAX_HEADING_LENGTH,
      );
  }
  return "";
}

/** A heading that is a link, or is in a side panel, names the site. */
function isContentHeading(heading: Element): boolean {
  const isOutsideContent = (ancestor: Element) =>
    isBoilerplate(ancestor) || ancestor.matches(`a, aside, ${DIALOG_SELECTOR}`);
  return (
    isVisible(heading) &&
    !findClosest(heading, isOutsideContent) &&
    !heading.querySelector("a[href]")
  );
}

/** Returns the text of the only `h1` of the page's content, or an empty string. */
export function readPageHeading(): string {
  const headings = queryPageHeadings();
  if (headings.length > MAX_PAGE_HEADINGS) return "";
  const [heading, otherHeading] = headings.filter(isContentHeading);
  return heading && !otherHeading
    ? truncateText(readLine(heading), MAX_HEADING_LENGTH)
    : "";
}
