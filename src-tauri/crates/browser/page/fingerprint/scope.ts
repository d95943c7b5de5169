// Finds the scope of a control: the row, card or form whose text identifies it, whatever the markup.
import { memoize } from "../dom/cache";
import { DIALOG_SELECTOR, HEADING_SELECTOR, isDialog } from "../dom/selectors";
import { getChildElements, getParent } from "../dom/traversal";
import { containsAmount } from "../text/amounts";
import { normalizeText, splitLines } from "../text/normalize";
import {
  ITEM_SELECTOR,
  MENU_SELECTOR,
  readContextText,
  readNodeContextText,
  readScopeRootText,
} from "./context-text";

export interface Scope {
  root: Element;
  /** The scope also covers the siblings before `root`, back to a heading or a similar control. */
  includesSiblings: boolean;
  /** The scope is one of several similar items, so any word may be what distinguishes it. */
  isItem: boolean;
}

const PAGE_SELECTOR = "html, body, main, [role=main]";
const PERIPHERY_SELECTOR = `${MENU_SELECTOR}, header, footer, aside, [role=banner], [role=contentinfo]`;
const ITEM_OR_DIALOG_SELECTOR = `${ITEM_SELECTOR}, ${DIALOG_SELECTOR}`;
const IDENTIFYING_ATTRIBUTES = ["aria-label", "type", "placeholder"];
const MAX_SCOPE_DEPTH = 14;
const MAX_OUTER_ITEM_DEPTH = 4;
const MAX_CARD_TEXT_LENGTH = 400;
const MAX_SCOPE_EXPANSIONS = 3;
const MAX_SIBLING_DISTANCE = 6;
const MAX_SIGNATURE_CHILDREN = 12;
const MAX_LEADING_NODES = 24;
const MAX_SCOPE_NODES = 32;
const MAX_TITLE_LENGTH = 100;

function* iterateNearbySiblings(element: Element): Generator<Element> {
  for (const direction of [
    "previousElementSibling",
    "nextElementSibling",
  ] as const) {
    let sibling = element[direction];
    for (let count = 0; sibling && count < MAX_SIBLING_DISTANCE; count++) {
      yield sibling;
      sibling = sibling[direction];
    }
  }
}

/** True if `container` is or contains an element with the tag, text and identifying attributes of `control`. */
function containsSimilarControl(container: Element, control: Element): boolean {
  if (readContextText(container) === null) return false;
  const isSimilar = (candidate: Element) =>
    candidate.localName === control.localName &&
    candidate.textContent === control.textContent &&
    IDENTIFYING_ATTRIBUTES.every(
      (name) => candidate.getAttribute(name) === control.getAttribute(name),
    );
  return (
    isSimilar(container) ||
    [...container.getElementsByTagName(control.localName)].some(isSimilar)
  );
}

const getStructureSignature = memoize((element: Element): string => {
  const childTags = getChildElements(element, MAX_SIGNATURE_CHILDREN).map(
    (child) => child.localName,
  );
  return `${element.localName}.${element.classList[0]}>${childTags.join()}`;
});

/** True if `container` has a sibling with a control similar to `control`, or with the same structure. */
function isRepeatedItem(container: Element, control: Element): boolean {
  if (container.matches("td, th, [role=cell], [role=gridcell]")) return false;
  const hasSameStructure = (sibling: Element) =>
    container.childElementCount > 1 &&
    getStructureSignature(sibling) === getStructureSignature(container) &&
    sibling.getElementsByTagName(control.localName).length > 0;
  return iterateNearbySiblings(container).some(
    (sibling) =>
      sibling.localName === container.localName &&
      (containsSimilarControl(sibling, control) || hasSameStructure(sibling)),
  );
}

/** True if `container` belongs to a list of similar controls that has no element for each item. */
function isInFlatList(container: Element, control: Element): boolean {
  return (
    iterateNearbySiblings(container).some((sibling) =>
      containsSimilarControl(sibling, control),
    ) && !container.matches(ITEM_SELECTOR)
  );
}

/** Finds the row, card or dialog that contains `element`. */
function findOuterItem(element: Element, control: Element): Element | null {
  let ancestor = getParent(element);
  for (
    let depth = 0;
    ancestor &&
    depth < MAX_OUTER_ITEM_DEPTH &&
    !ancestor.matches(PAGE_SELECTOR);
    depth++
  ) {
    if (
      ancestor.matches(ITEM_OR_DIALOG_SELECTOR) ||
      isRepeatedItem(ancestor, control)
    )
      return ancestor;
    ancestor = getParent(ancestor);
  }
  return null;
}

/** True for a header, footer, sidebar or menu of the page, as opposed to that of a card or dialog. */
function isPagePeriphery(container: Element, control: Element): boolean {
  return (
    container.matches(PERIPHERY_SELECTOR) &&
    !container.closest(ITEM_OR_DIALOG_SELECTOR) &&
    !findOuterItem(container, control)
  );
}

function isNavigationLink(control: Element): boolean {
  return /^(?!#|javascript:)./.test(control.getAttribute("href") ?? "");
}

/** Walks up from `control`. An item or a dialog ends the search; otherwise the scope is the best ancestor that adds text. */
export function findScope(control: Element): Scope | null {
  const controlText = normalizeText(readContextText(control) ?? "");
  let container = control;
  let containerText = controlText;
  let bestScope: Scope | null = null;
  let expansionCount = 0;
  // A form, or an ancestor with a heading, is a complete scope: only a form replaces it.
  let isComplete = false;
  for (let depth = 0; depth < MAX_SCOPE_DEPTH; depth++) {
    const parent = getParent(container);
    if (!parent) break;
    // Nearby text does not identify a menu's control, unless the menu belongs to an item.
    if (parent.matches(MENU_SELECTOR) && !parent.closest(ITEM_SELECTOR))
      return bestScope;
    const rawText = parent.matches(PAGE_SELECTOR)
      ? null
      : readScopeRootText(parent);
    const text = rawText === null ? null : normalizeText(rawText);
    const addsText = text !== containerText;
    if (!bestScope && addsText && isInFlatList(container, control))
      return { root: container, includesSiblings: true, isItem: true };
    if (text === null) break;
    container = parent;
    if (text === controlText) continue;
    if (
      container.matches(ITEM_SELECTOR) ||
      isRepeatedItem(container, control)
    ) {
      return { root: container, includesSiblings: false, isItem: true };
    }
    if (isDialog(container))
      return { root: container, includesSiblings: false, isItem: false };
    const isForm = container.localName === "form";
    const canExpand =
      !bestScope ||
      (text.length <= MAX_CARD_TEXT_LENGTH &&
        expansionCount < MAX_SCOPE_EXPANSIONS);
    if (isForm || (!isComplete && addsText && canExpand)) {
      bestScope = { root: container, includesSiblings: false, isItem: false };
      expansionCount++;
      isComplete = isForm || !!container.querySelector(HEADING_SELECTOR);
    }
    containerText = text;
    if (isPagePeriphery(container, control))
      return isNavigationLink(control) ? null : bestScope;
  }
  // A link that is neither in an item nor near an amount is identified by its destination alone.
  if (
    isNavigationLink(control) &&
    !(bestScope && containsAmount(readScopeRootText(bestScope.root) ?? ""))
  )
    return null;
  if (bestScope && (isComplete || bestScope.root !== container))
    return bestScope;
  return { root: container, includesSiblings: true, isItem: false };
}

/** Returns the siblings before `root` that belong to its scope, in document order. */
function getLeadingSiblings(root: Element, control: Element): Node[] {
  const siblings: Node[] = [];
  let textLength = 0;
  for (let node = root.previousSibling; node; node = node.previousSibling) {
    if (
      siblings.length + 1 >= MAX_LEADING_NODES ||
      textLength >= MAX_CARD_TEXT_LENGTH
    )
      break;
    const text = readNodeContextText(node);
    if (text === null) break;
    if (
      node instanceof Element &&
      (node.matches(PERIPHERY_SELECTOR) ||
        containsSimilarControl(node, control))
    )
      break;
    siblings.unshift(node);
    textLength += text.length;
    if (
      node instanceof Element &&
      (node.matches(HEADING_SELECTOR) || node.querySelector(HEADING_SELECTOR))
    )
      break;
  }
  return siblings;
}

/** Returns the top-level nodes of `scope` in document order. */
export function getScopeNodes(scope: Scope, control: Element): Node[] {
  const { root } = scope;
  if (!scope.includesSiblings) return [root];
  const leadingSiblings = getLeadingSiblings(root, control);
  const nodes = [...leadingSiblings, root];
  // In a flat list of checkboxes, for example, the text follows its control.
  const isTextAfterControl =
    scope.isItem &&
    (control.localName === "input" ||
      !leadingSiblings.some((node) => readNodeContextText(node)?.trim()));
  if (!isTextAfterControl) return nodes;
  for (
    let node = root.nextSibling;
    node && nodes.length < MAX_SCOPE_NODES;
    node = node.nextSibling
  ) {
    if (node instanceof Element && containsSimilarControl(node, control)) break;
    nodes.push(node);
  }
  return nodes;
}

/** Cached because all fields of a form share it. */
const getSharedContext = memoize((root: Element): string =>
  splitLines(readScopeRootText(root) ?? "").join("\n"),
);

const getItemTitle = memoize((item: Element): string => {
  const firstChild = item.firstElementChild;
  const text = firstChild && readContextText(firstChild);
  if (!text) return "";
  const heading = firstChild.querySelector(HEADING_SELECTOR);
  if (heading) return readContextText(heading) ?? "";
  return firstChild.querySelector("button, input") ||
    text.length > MAX_TITLE_LENGTH
    ? ""
    : text;
});

/** Computes the `context` of a fingerprint: the normalised lines of `scope`. */
export function computeContext(scope: Scope | null, control: Element): string {
  if (!scope) return "";
  if (!scope.includesSiblings && !scope.isItem)
    return getSharedContext(scope.root);
  const text = scope.includesSiblings
    ? getScopeNodes(scope, control).map(readNodeContextText).join("")
    : (readScopeRootText(scope.root) ?? "");
  // A nested item, such as a line of an order, is also identified by the title of the outer item.
  const outerItem = scope.isItem ? findOuterItem(scope.root, control) : null;
  const title = outerItem && getItemTitle(outerItem);
  return splitLines(title ? `${title}\n${text}` : text).join("\n");
}
