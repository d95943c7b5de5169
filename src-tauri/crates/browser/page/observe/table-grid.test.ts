import { expect, test } from "vitest";
import { renderElement } from "../test-support";
import { buildTableGrid } from "./table-grid";

test.each([
  ["<tr><td rowspan=2>a<td>b<tr><td>c", ["a,b", "a,c"]],
  ["<tr><td>a<td rowspan=2>b<td>c<tr><td>d<td>e", ["a,b,c", "d,b,e"]],
  ["<tr><td>a<td>b<td rowspan=2>c<tr><td>d", ["a,b,c", "d,,c"]],
  ["<tr><td>a<td>b<td>c<tr><td colspan=2>d<td>e", ["a,b,c", "d,,e"]],
  [
    "<tr><td>a<td>b<td>c<tr><td colspan=2 rowspan=2>d<td>e<tr><td>f",
    ["a,b,c", "d,,e", "d,,f"],
  ],
  ["<tr><td>a<td>b<tr><td colspan=100>c", ["a,b", "c,"]],
  [
    "<tr><td rowspan=0>a<td>b<tr><td>c<tfoot><tr><td>d<td>e",
    ["a,b", "a,c", "d,e"],
  ],
  ["<tr><td colspan=-1 rowspan=x>a<td>b<tr><td>c", ["a,b", "c"]],
  ["<tr><td aria-colspan=2>a<td>b<tr><td>c<td>d<td>e", ["a,,b", "c,d,e"]],
])("the grid of %s", (rows, expected) => {
  const grid = buildTableGrid(renderElement(`<table>${rows}</table>`));
  expect(
    grid.map(({ slots }) => slots.map((slot) => slot?.cell.textContent).join()),
  ).toEqual(expected);
});
