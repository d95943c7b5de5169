// Reports where field values and digit sequences are rendered, so that Rust can cover the secret ones in a screenshot.
// It changes nothing in the page.
import { isEditingHost } from "../aria/roles";
import type {
  Field,
  Rect,
  RegionOptions,
  RegionReport,
  TextRegion,
} from "../bindings";
import { computeFrameTransform, getFrameId } from "../dom/frames";
import { getBounds } from "../dom/geometry";
import { getAllRoots } from "../dom/shadow-roots";
import { queryAll } from "../dom/traversal";
import { getDisplayValue, isNativeField, readField } from "../forms/field";
import { isEnteredByOperator } from "../forms/field-signals";

/** Long enough for a card number, whole or in groups. */
const DIGIT_SEQUENCE =
  /\d{13,}|\d{4,}(?:[^\p{L}\d\n]{1,5}\d{3,}){2,}|\d(?:[^\p{L}\d\n]{1,3}\d){12,}/gu;
const TEXT_BLOCK_SELECTOR = "td, th, li, p, [role=cell], [role=gridcell]";
const FRAME_OWNER_SELECTOR = "iframe, frame, object";

const isInReportedArea = (
  box: Rect,
  { wholeDocument }: Pick<RegionOptions, "wholeDocument">,
) =>
  box.width > 0 &&
  box.height > 0 &&
  (wholeDocument || (box.y < innerHeight && box.y + box.height > 0));

/** Consecutive digits of `node`, from index `start`. */
interface DigitGroup extends TextRegion {
  node: Text;
  start: number;
}

function getTextBounds(
  node: Text,
  start: number,
  end: number,
  options: RegionOptions,
): Rect[] {
  return [...createRange(node, start, end).getClientRects()]
    .filter((box) => isInReportedArea(box, options))
    .map(({ x, y, width, height }) => ({ x, y, width, height }));
}

function createRange(node: Text, start: number, end: number): Range {
  const range = new Range();
  range.setStart(node, start);
  range.setEnd(node, end);
  return range;
}

/**
 * Sets the `bounds` of `groups`, which are in one node and in order.
 * Measuring any range visits every line of its node, so bisection skips the groups outside the reported area.
 */
function measureGroups(groups: DigitGroup[], options: RegionOptions): void {
  const [first, last] = [groups[0]!, groups.at(-1)!];
  const { node, start } = first;
  const end = last.start + last.text.length;
  if (first === last) {
    first.bounds = getTextBounds(node, start, end, options);
    return;
  }
  const isSkipped =
    !options.wholeDocument &&
    !isInReportedArea(
      createRange(node, start, end).getBoundingClientRect(),
      options,
    );
  if (isSkipped) return;
  const middle = groups.length >> 1;
  measureGroups(groups.slice(0, middle), options);
  measureGroups(groups.slice(middle), options);
}

function* getTextNodes(root: Node): Generator<Text> {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) yield walker.currentNode as Text;
}

/**
 * Returns the digit groups of each sequence, which Rust joins with spaces.
 * A sequence may span several nodes, as in `<span>4111</span><span>1111</span>`, but not several cells or paragraphs.
 */
function findDigitSequences(
  root: Node,
  options: RegionOptions,
): TextRegion[][] {
  const nodes: { node: Text; offset: number }[] = [];
  let text = "";
  let previousBlock: Element | null | undefined;
  for (const node of getTextNodes(root)) {
    const { data } = node;
    if (!/\d/.test(data)) {
      if (/\p{L}/u.test(data)) text += "\n";
    } else if (!node.parentElement?.matches("script, style, textarea")) {
      const block = node.parentElement?.closest(TEXT_BLOCK_SELECTOR);
      text += block === previousBlock ? " " : "\n";
      previousBlock = block;
      nodes.push({ node, offset: text.length });
      text += data.replaceAll("\n", " ");
    }
  }
  let nodeIndex = 0;
  const locateGroup = (digits: string, offset: number): DigitGroup => {
    while ((nodes[nodeIndex + 1]?.offset ?? Infinity) <= offset) nodeIndex++;
    const { node, offset: nodeOffset } = nodes[nodeIndex]!;
    return { text: digits, bounds: [], node, start: offset - nodeOffset };
  };
  const sequences = [...text.matchAll(DIGIT_SEQUENCE)].map((sequence) =>
    [...sequence[0].matchAll(/\d+/g)].map((group) =>
      locateGroup(group[0], sequence.index + group.index),
    ),
  );
  const groupsByNode = Map.groupBy(sequences.flat(), (group) => group.node);
  for (const groups of groupsByNode.values()) measureGroups(groups, options);
  return sequences
    .filter((groups) => groups.some((group) => group.bounds.length))
    .map((groups) =>
      groups.map((group) => ({ text: group.text, bounds: group.bounds })),
    );
}

function getAllText(root: Node, options: RegionOptions): TextRegion[] {
  const isCandidate = (node: Text) => node.length > 3 && /\S/.test(node.data);
  return getTextNodes(root)
    .filter(isCandidate)
    .map((node) => ({
      text: node.data,
      bounds: getTextBounds(node, 0, node.length, options),
    }))
    .filter((part) => part.bounds.length)
    .toArray();
}

function getFilledFields(): Element[] {
  const isField = (element: Element) =>
    isNativeField(element) ||
    isEditingHost(element) ||
    isEnteredByOperator(element);
  const selector =
    "input:not([type=checkbox], [type=radio]), textarea, select, [contenteditable], [role=spinbutton]";
  return queryAll(selector).filter(
    (element) => isField(element) && getDisplayValue(element),
  );
}

export const readFields = (): Field[] => getFilledFields().map(readField);

export function listOffscreenFrames(): string[] {
  return queryAll(FRAME_OWNER_SELECTOR)
    .filter(
      (owner) =>
        !isInReportedArea(owner.getBoundingClientRect(), {
          wholeDocument: false,
        }),
    )
    .flatMap((owner) => getFrameId(owner) ?? []);
}

export function getRegions(options: RegionOptions): RegionReport {
  const isElementReported = (element: Element) =>
    isInReportedArea(element.getBoundingClientRect(), options);
  return {
    scroll: { x: scrollX, y: scrollY },
    viewportWidth: innerWidth,
    fields: getFilledFields()
      .filter(isElementReported)
      .map((element) => ({
        field: readField(element),
        bounds: getBounds(element),
        isDrawnAsDots: element.matches("input[type=password]"),
      })),
    digitSequences: getAllRoots().flatMap((root) =>
      findDigitSequences(root, options),
    ),
    texts: options.allText
      ? getAllRoots().flatMap((root) => getAllText(root, options))
      : [],
    frames: queryAll(FRAME_OWNER_SELECTOR)
      .filter(
        (element) =>
          (element.localName !== "object" || getFrameId(element)) &&
          isElementReported(element),
      )
      .map((element) => ({
        id: getFrameId(element) ?? null,
        bounds: getBounds(element),
        transform: computeFrameTransform(element),
      })),
  };
}
