import { expect, test } from "vitest";
import { stripMarkers } from "../forms/value-markers";
import { renderHtml } from "../test-support";
import { OutlineBuilder } from "./outline-builder";
import { OutlineWriter } from "./outline-writer";

/** Returns the indented lines of the outline of `html`, without the numbers of its refs. */
function formatOutline(html: string, maxLength = Infinity): string[] {
  renderHtml(html);
  const writer = new OutlineWriter(maxLength);
  new OutlineBuilder(writer, {
    includeSelectors: false,
    maxOptions: 2,
  }).visitElement(document.body);
  writer.flushText();
  return writer.lines.map(
    ({ depth, text }) =>
      "  ".repeat(depth) + stripMarkers(text).replace(/\[ref=e\d+\]/, "[ref]"),
  );
}

test.each([
  ["<h1>Cart</h1>", ['heading "Cart" [level=1]']],
  [
    '<h2><a href="/lamp?id=1">Lamp</a></h2>',
    ['link "Lamp" [h2] [ref] /lamp?id=1'],
  ],
  ["<p>Was <del>$20</del> now <b>$10</b></p>", ["text: Was ~~$20~~ now $10"]],
  ["<button disabled>Pay</button>", ['button "Pay" [disabled] [ref]']],
  [
    '<label>Name <input required value="Alder"></label>',
    ['textbox "Name" [required] [ref]: Alder'],
  ],
  [
    '<label><input type="checkbox" checked> Gift</label>',
    ['checkbox "Gift" [checked] [ref]'],
  ],
  ['<div onclick="">More</div>', ['generic "More" [clickable] [ref]']],
  [
    "<table><tr><td>Lamp</td><td>$10</td></tr></table>",
    ["table", "  row: Lamp | $10"],
  ],
  [
    "<table><tr><th rowspan=2>Savings<td>20<td><tr><td><td>75<tr><td colspan=2><td>95</table>",
    ["table", "  row: Savings | 20", "  row: Savings | | 75", "  row: | | 95"],
  ],
  [
    '<button data-bs-title="Refresh"><i class="fa-sync"></i></button>',
    ['button [hint="Refresh"] [ref]'],
  ],
  [
    '<button><i class="fa-solid fa-trash"></i></button>',
    ['button [hint="trash icon"] [ref]'],
  ],
  ['<button data-tooltip="Refresh">Reload</button>', ['button "Reload" [ref]']],
  ['<ul><li><a href="#top">Top</a></li></ul>', ['link "Top" [ref] #top']],
  ["<nav></nav><p hidden>Text</p>", []],
  [
    '<select aria-label="Size"><option>S</option><option>M</option><option>L</option></select>',
    [
      'combobox "Size" [ref]: S',
      "  options: S | M | … 1 more (observe within it to see them)",
    ],
  ],
])("the outline of %s", (html, expected) => {
  expect(formatOutline(html)).toEqual(expected);
});

test("the traversal stops after the line that exceeds maxLength", () => {
  expect(formatOutline("<p>One</p><p>Two</p><p>Three</p>", 15)).toEqual([
    "text: One",
    "text: Two",
  ]);
});

test("an empty group with a ref is kept", () => {
  const writer = new OutlineWriter(Infinity);
  writer.writeGroup("listbox [ref=e1]", () => {});
  expect(writer.lines).toHaveLength(1);
});
