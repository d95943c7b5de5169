import { expect, test } from "vitest";
import { renderElement } from "../test-support";
import {
  containsVisibleText,
  createTextReader,
  getShortText,
  getVisibleLines,
} from "./reader";

test.each([
  ["blocks", "<div><p>Lamp</p><p>$10</p></div>", ["Lamp", "$10"]],
  [
    "a table row",
    "<table><tr><td>Lamp</td><td>$10</td></tr></table>",
    ["Lamp $10"],
  ],
  ["a line break", "<p>Lamp<br>$10</p>", ["Lamp", "$10"]],
  [
    "an undisplayed element",
    '<div>Lamp<p style="display: none">$10</p></div>',
    ["Lamp"],
  ],
  [
    "a transparent element",
    '<div>Lamp<p style="opacity: 0">$10</p></div>',
    ["Lamp"],
  ],
  ["tiny text", '<div>Lamp<p style="font-size: 1px">$10</p></div>', ["Lamp"]],
  ["closed details", "<details><summary>Lamp</summary>$10</details>", ["Lamp"]],
])("getVisibleLines with %s", (_, html, expected) => {
  expect(getVisibleLines(renderElement(html))).toEqual(expected);
});

test("getShortText is empty for a long text", () => {
  expect(getShortText(renderElement(`<p>${"word ".repeat(100)}</p>`))).toBe("");
});

test("a reader returns null past maxNodes", () => {
  const readText = createTextReader({ maxNodes: 4, maxLength: Infinity });
  expect(readText(renderElement("<div><p>a</p><p>b</p></div>"))).toBeNull();
});

test.each([
  ["Paid", true],
  ["PAID", true],
  ["paid", false],
])("containsVisibleText finds %s in transformed text: %s", (text, expected) => {
  expect(
    containsVisibleText(
      renderElement('<p style="text-transform: uppercase">Paid</p>'),
      text,
    ),
  ).toBe(expected);
});
