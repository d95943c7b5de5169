// Reads table rows with their column headers, which caption values that the row's text does not.
import type { TableCell } from "../bindings";
import { createLiveQuery } from "../dom/live-query";
import { containsAmount } from "../text/amounts";
import { readLine } from "./page-text";

const MAX_COLUMNS = 30;
const MAX_TABLES = 20;

const queryTables = createLiveQuery("table");

/** Returns no cells unless the first row of the table has exactly one header for each cell of `row`. */
function readCells(row: HTMLTableRowElement): TableCell[] {
  const headerRow = row.closest("table")?.rows[0];
  if (!headerRow || headerRow === row || row.cells.length > MAX_COLUMNS)
    return [];
  const headers = [...headerRow.cells];
  const cells = [...row.cells];
  const isAligned =
    headers.length === cells.length &&
    headers.every(
      (header, index) =>
        header.matches("th, thead td") &&
        header.colSpan === cells[index]!.colSpan,
    );
  return isAligned
    ? cells.map((cell, index) => ({
        header: readLine(headers[index]!),
        text: readLine(cell),
      }))
    : [];
}

export function readControlRowCells(control: Element): TableCell[] {
  const row = control.closest("tr");
  return row ? readCells(row) : [];
}

/** Reads the captioned row of `control` without its own cell, which may hold a whole menu. */
export function readOtherCells(control: Element): string {
  const ownIndex = control.closest("td")?.cellIndex;
  return readControlRowCells(control)
    .flatMap(({ text }, index) => (text && index !== ownIndex ? [text] : []))
    .join(" ");
}

/** Reads the first table in `root` that has one data row, if that row contains an amount. */
export function readPricedRowCells(root: Element): TableCell[] {
  for (const table of queryTables().slice(0, MAX_TABLES)) {
    if (!(table instanceof HTMLTableElement) || !root.contains(table)) continue;
    const row = table.rows[1];
    if (row && !table.rows[2] && containsAmount(readLine(row)))
      return readCells(row);
  }
  return [];
}
