// Reads the rendered text of an element, one line for each block or table row, at a cost that does not grow with the page.
import { memoize } from "../dom/cache";
import { getStyle, getStyleInfo, isInline, isTransparent } from "../dom/style";
import { someChild } from "../dom/traversal";
import { hidesSubtree } from "../dom/visibility";
import { collapseWhitespace, normalizeText, splitLines } from "./normalize";

interface ReaderOptions {
  /** The reader returns null for an element that exceeds either limit. */
  maxNodes: number;
  maxLength: number;
  /** Omits transparent, tiny and off-screen text. */
  legibleOnly?: boolean;
  applyTextTransform?: boolean;
  shouldSkip?(element: Element): boolean;
  /** Returns a replacement for the `text` that was read from `element`. */
  rewriteText?(element: Element, text: string): string;
}

type Fragment = { text: string; nodeCount: number };

const EMPTY_FRAGMENT: Fragment = { text: "", nodeCount: 1 };
/** The child nodes of these elements are not rendered as text. */
const OPAQUE_TAGS = new Set([
  "select",
  "textarea",
  "iframe",
  "canvas",
  "video",
  "audio",
  "object",
]);
const MIN_FONT_SIZE = 4;
const OFFSCREEN_TEXT_INDENT = -500;
const MAX_FLEX_ROW_LENGTH = 160;

function isLegible(element: Element): boolean {
  const style = getStyle(element);
  const hasTransparentColor =
    /^rgba\(.*, 0\)$/.test(style.color) && style.backgroundClip !== "text";
  return (
    !hasTransparentColor &&
    parseFloat(style.fontSize) >= MIN_FONT_SIZE &&
    parseFloat(style.textIndent) > OFFSCREEN_TEXT_INDENT
  );
}

/** True if the children of `element` are laid out side by side, so that its `text` is one line. */
function isRow(element: Element, text: string): boolean {
  const { display, style } = getStyleInfo(element);
  if (display === "table-row" || element.getAttribute("role") === "row")
    return true;
  return (
    display.endsWith("flex") &&
    text.length < MAX_FLEX_ROW_LENGTH &&
    style.flexDirection.startsWith("row") &&
    splitLines(text).length <= element.childElementCount
  );
}

function transformText(text: string, textTransform: string): string {
  switch (textTransform) {
    case "capitalize":
      return text.replace(/(?<!\S)\p{L}/gu, (initial) => initial.toUpperCase());
    case "uppercase":
      return text.toUpperCase();
    case "lowercase":
      return text.toLowerCase();
    default:
      return text;
  }
}

function getInputButtonLabel(element: Element): string {
  return element.matches("input:is([type=submit], [type=button])")
    ? (element.getAttribute("value") ?? "")
    : "";
}

/** Surrounds the `text` of a box with spaces or line breaks, according to its `display`. */
function addSeparators(element: Element, text: string): string {
  if (isInline(element)) return text;
  const separator = getStyleInfo(element).display.startsWith("inline")
    ? " "
    : "\n";
  return /\S/.test(text) ? separator + text + separator : separator;
}

function readTextNode(
  node: Text,
  parent: Element,
  options: ReaderOptions,
): Fragment {
  const text = collapseWhitespace(node.data);
  if (text === " ") return { text, nodeCount: 0 };
  if (
    !getStyleInfo(parent).visible ||
    (options.legibleOnly && !isLegible(parent))
  )
    return EMPTY_FRAGMENT;
  if (!options.applyTextTransform) return { text, nodeCount: 1 };
  return {
    text: transformText(text, getStyle(parent).textTransform),
    nodeCount: 1,
  };
}

/** Creates a cached function that returns an element's text, or null if the element exceeds the limits in `options`. */
export function createTextReader(
  options: ReaderOptions,
): (element: Element) => string | null {
  const readElement = memoize((element: Element): Fragment | null => {
    if (
      hidesSubtree(element) ||
      OPAQUE_TAGS.has(element.localName) ||
      options.shouldSkip?.(element)
    )
      return EMPTY_FRAGMENT;
    if (options.legibleOnly && isTransparent(element)) return EMPTY_FRAGMENT;
    if (element.localName === "br") return { text: "\n", nodeCount: 1 };
    let text = getInputButtonLabel(element);
    let nodeCount = 1;
    const exceedsLimits = someChild(element, (child) => {
      let fragment: Fragment | null = EMPTY_FRAGMENT;
      if (child instanceof Element) fragment = readElement(child);
      else if (child instanceof Text)
        fragment = readTextNode(child, element, options);
      if (!fragment) return true;
      text += fragment.text;
      nodeCount += fragment.nodeCount;
      return nodeCount > options.maxNodes || text.length > options.maxLength;
    });
    if (exceedsLimits) return null;
    if (isRow(element, text)) text = normalizeText(text);
    if (options.rewriteText) text = options.rewriteText(element, text);
    return { text: addSeparators(element, text), nodeCount };
  });
  return (element) => readElement(element)?.text ?? null;
}

const readShortText = createTextReader({ maxNodes: 80, maxLength: 240 });
const readFullText = createTextReader({
  maxNodes: Infinity,
  maxLength: Infinity,
  legibleOnly: true,
});
const readTransformedText = createTextReader({
  maxNodes: Infinity,
  maxLength: Infinity,
  legibleOnly: true,
  applyTextTransform: true,
});

/** Returns the text of `element` on one line, or an empty string if it is longer than a label. */
export function getShortText(element: Element): string {
  return normalizeText(readShortText(element) ?? "");
}

export function getVisibleLines(element: Element): string[] {
  return splitLines(readFullText(element) ?? "");
}

/** Matches `expected` with or without `text-transform`: the outline has "Paid" where a screenshot has "PAID". */
export function containsVisibleText(
  element: Element,
  expected: string,
): boolean {
  const text = normalizeText(readFullText(element) ?? "");
  if (text.includes(expected)) return true;
  return (
    text.toLowerCase().includes(expected.toLowerCase()) &&
    normalizeText(readTransformedText(element) ?? "").includes(expected)
  );
}

/** Returns the collapsed data of a text node, or an empty string for any other node. */
export function getTextNodeData(node: Node): string {
  return node instanceof Text ? node.data.replace(/\s+/g, " ") : "";
}
