// Finds the heading under which a scope appears.
import { computeAriaName } from "../aria/names";
import { getRole } from "../aria/roles";
import { memoize } from "../dom/cache";
import { DIALOG_SELECTOR, HEADING_SELECTOR, isDialog } from "../dom/selectors";
import { getParent } from "../dom/traversal";
import { getShortText } from "../text/reader";
import type { Scope } from "./scope";

const MAX_SIBLING_DISTANCE = 8;
const HEADER_SELECTOR = "header, hgroup, [class*=head i], [class*=title i]";
const BOUNDARY_SELECTOR = `${DIALOG_SELECTOR}, main, body`;

/** Returns the text of `element` if it is a heading, or of its heading if it is a header. */
function getHeadingText(element: Element | null): string {
  if (!element) return "";
  if (element.matches(HEADING_SELECTOR)) return getShortText(element);
  if (!element.matches(HEADER_SELECTOR) || element.querySelector("nav"))
    return "";
  const heading = element.querySelector(HEADING_SELECTOR);
  return heading ? getShortText(heading) : "";
}

/** Returns the heading or tab name that applies to all the content of `container`. */
const getContainerHeading = memoize((container: Element): string => {
  const tabName =
    getRole(container) === "tabpanel" ? computeAriaName(container) : "";
  const heading = tabName || getHeadingText(container.firstElementChild);
  if (heading || container.matches(BOUNDARY_SELECTOR)) return heading;
  return getPrecedingHeading(container);
});

const getPrecedingHeading = memoize((element: Element): string => {
  let sibling = element.previousElementSibling;
  for (let count = 0; sibling && count < MAX_SIBLING_DISTANCE; count++) {
    const heading = getHeadingText(sibling);
    if (heading) return heading;
    sibling = sibling.previousElementSibling;
  }
  const parent = getParent(element);
  return parent ? getContainerHeading(parent) : "";
});

/** Maps each row of `tableBody` to the first cell of an earlier row whose `rowspan` covers it. */
const mapRowsToSpanningCells = memoize((tableBody: Element) => {
  const cellsByRow = new Map<Element, Element>();
  for (const cell of tableBody.querySelectorAll<HTMLTableCellElement>(
    ":scope > tr > [rowspan]:first-child",
  )) {
    let row = cell.parentElement!.nextElementSibling;
    for (let remaining = cell.rowSpan - 1; row && remaining > 0; remaining--) {
      cellsByRow.set(row, cell);
      row = row.nextElementSibling;
    }
  }
  return cellsByRow;
});

const getFirstHeading = memoize((container: Element): string =>
  getHeadingText(container.querySelector(HEADING_SELECTOR)),
);

/** `context` is the text of `scope`. */
export function findScopeHeading(scope: Scope, context: string): string {
  const { root } = scope;
  const parent = getParent(root);
  if (!parent || isDialog(root)) return "";
  const spanningCell =
    root.localName === "tr" && mapRowsToSpanningCells(parent).get(root);
  let heading: string;
  if (spanningCell) heading = getShortText(spanningCell);
  else if (scope.isItem) heading = getContainerHeading(parent);
  else heading = getPrecedingHeading(root);
  if (heading || context || scope.isItem) return heading;
  // A toolbar with no text acts on the content below it.
  return getFirstHeading(parent);
}
