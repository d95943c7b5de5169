// Lays the cells of a table out in columns, so that `rowspan` and `colspan` shift no value into another column.
import { memoize } from "../dom/cache";
import { findClosest, findDescendants } from "../dom/traversal";

/** HTML's limit for `colspan`. A cell that starts beyond it spans no rows, which bounds the work for each row. */
const MAX_COLUMNS = 1000;
const TABLE_SELECTOR = "table, [role=table], [role=grid], [role=treegrid]";
const ROW_GROUP_SELECTOR = `thead, tbody, tfoot, [role=rowgroup], ${TABLE_SELECTOR}`;
const CELL_SELECTOR = "td, th, [role=cell], [role=gridcell], [role$=header]";
const SPAN_SELECTOR = "[rowspan], [colspan], [aria-rowspan], [aria-colspan]";

interface PlacedCell {
  cell: Element;
  startColumn: number;
  endColumn: number;
  startRow: number;
  endRow: number;
}

/** A cell is in the first column of each row that it spans. Its other columns are null. */
export type Slot = { cell: Element; isRepeated: boolean } | null;

export interface GridRow {
  row: Element;
  slots: Slot[];
}

/** The slots around a cell that no cell of its own row starts in. */
interface CellPadding {
  before: Slot[];
  after: Slot[];
}

function readSpan(cell: Element, name: "rowspan" | "colspan"): number {
  const span = parseInt(
    cell.getAttribute(name) ?? cell.getAttribute(`aria-${name}`) ?? "",
  );
  if (name === "colspan") return span > 1 ? Math.min(span, MAX_COLUMNS) : 1;
  // A `rowspan` of 0 extends to the end of the row group.
  if (span === 0) return Infinity;
  return span > 1 ? span : 1;
}

/** Merges the cells of `row` with `spanningCells`, which reach into it from above. Both are in column order. */
function placeRow(
  row: Element,
  rowIndex: number,
  spanningCells: PlacedCell[],
): PlacedCell[] {
  const placedCells: PlacedCell[] = [];
  let column = 0;
  let spanIndex = 0;
  for (const cell of findDescendants(row, (element) =>
    element.matches(CELL_SELECTOR),
  )) {
    while ((spanningCells[spanIndex]?.startColumn ?? Infinity) <= column) {
      const spanningCell = spanningCells[spanIndex++]!;
      placedCells.push(spanningCell);
      column = Math.max(column, spanningCell.endColumn);
    }
    const endColumn = column + readSpan(cell, "colspan");
    const rowCount = column < MAX_COLUMNS ? readSpan(cell, "rowspan") : 1;
    placedCells.push({
      cell,
      startColumn: column,
      endColumn,
      startRow: rowIndex,
      endRow: rowIndex + rowCount,
    });
    column = endColumn;
  }
  return placedCells
    .concat(spanningCells.slice(spanIndex))
    .sort((left, right) => left.startColumn - right.startColumn);
}

/** Returns the displayed rows of `table`. A column in which no cell starts is omitted, as `colspan="100"` intends. */
export function buildTableGrid(table: Element): GridRow[] {
  const rows = findDescendants(table, (element) =>
    element.matches("tr, [role=row]"),
  );
  let previousGroup: Element | null = null;
  let previousCells: PlacedCell[] = [];
  const placedRows = rows.map((row, rowIndex) => {
    const group = findClosest(row, (ancestor) =>
      ancestor.matches(ROW_GROUP_SELECTOR),
    );
    const spanningCells =
      group === previousGroup
        ? previousCells.filter(({ endRow }) => endRow > rowIndex)
        : [];
    previousGroup = group;
    previousCells = placeRow(row, rowIndex, spanningCells);
    return previousCells;
  });
  const columns = [
    ...new Set(placedRows.flat().map(({ startColumn }) => startColumn)),
  ].sort((left, right) => left - right);
  return placedRows.map((placedCells, rowIndex) => {
    const cellsByColumn = new Map(
      placedCells.map((placedCell) => [placedCell.startColumn, placedCell]),
    );
    const endColumn = placedCells.at(-1)?.endColumn ?? 0;
    const slots: Slot[] = [];
    for (const column of columns) {
      if (column >= endColumn) break;
      const placedCell = cellsByColumn.get(column);
      slots.push(
        placedCell
          ? {
              cell: placedCell.cell,
              isRepeated: placedCell.startRow < rowIndex,
            }
          : null,
      );
    }
    return { row: rows[rowIndex]!, slots };
  });
}

const getPaddingByCell = memoize((table: Element) => {
  const paddingByCell = new Map<Element, CellPadding>();
  if (!table.querySelector(SPAN_SELECTOR)) return paddingByCell;
  for (const { slots } of buildTableGrid(table)) {
    const leadingSlots: Slot[] = [];
    let padding: CellPadding | undefined;
    for (const slot of slots) {
      if (slot && !slot.isRepeated) {
        padding = { before: padding ? [] : leadingSlots, after: [] };
        paddingByCell.set(slot.cell, padding);
      } else {
        (padding?.after ?? leadingSlots).push(slot);
      }
    }
  }
  return paddingByCell;
});

/** Returns undefined if `cell` is not a cell of a table with spans. */
export function getCellPadding(cell: Element): CellPadding | undefined {
  const table = findClosest(cell, (ancestor) =>
    ancestor.matches(TABLE_SELECTOR),
  );
  return table ? getPaddingByCell(table).get(cell) : undefined;
}
