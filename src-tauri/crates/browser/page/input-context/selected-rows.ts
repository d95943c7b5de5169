// Finds the table rows that a bulk action applies to.
import { createLiveQuery } from "../dom/live-query";
import { isDialog, ROW_SELECTOR } from "../dom/selectors";
import { findClosest } from "../dom/traversal";

const MAX_SELECTED_ROWS = 200;
const TICKED_SELECTOR =
  "[type=checkbox]:checked, [role=checkbox][aria-checked=true]";

const querySelectedRows = createLiveQuery(
  "tr[aria-selected=true], [role=row][aria-selected=true]",
);

/** A cell with several checkboxes is a part of a form's layout. */
function isRowSelector(checkbox: Element, row: Element): boolean {
  const cell = [...row.children].find((child) => child.checkVisibility());
  return (
    !!cell?.contains(checkbox) &&
    cell.querySelectorAll("[type=checkbox]").length <= 1
  );
}

/**
 * Returns the rows that are selected, or whose first displayed cell has a ticked checkbox among `fields`.
 * Returns null if there are more than `MAX_SELECTED_ROWS`.
 */
export function findSelectedRows(fields: Element[]): Element[] | null {
  const tickedRows = fields
    .filter((field) => field.matches(TICKED_SELECTOR))
    .flatMap((checkbox) => {
      const row = checkbox.closest(ROW_SELECTOR);
      return row && isRowSelector(checkbox, row) ? [row] : [];
    });
  const rows = [...new Set([...tickedRows, ...querySelectedRows()])].filter(
    (row) => !row.closest("thead"),
  );
  return rows.length > MAX_SELECTED_ROWS ? null : rows;
}

/** `findSelectedRows` for every checkbox of the document that is outside a dialog. */
export function findSelectedRowsOfPage(): Element[] | null {
  const checkboxes = [...document.querySelectorAll(TICKED_SELECTOR)];
  return findSelectedRows(
    checkboxes.filter((checkbox) => !findClosest(checkbox, isDialog)),
  );
}
