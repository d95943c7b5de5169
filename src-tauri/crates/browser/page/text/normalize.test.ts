import { expect, test } from "vitest";
import {
  collapseWhitespace,
  normalizeText,
  splitLines,
  truncateText,
} from "./normalize";

test("collapseWhitespace keeps one space at each end", () => {
  expect(collapseWhitespace("\n  Pay\u00a0now\t")).toBe(" Pay now ");
});

test.each([
  ["  Pay \n now ", "Pay now"],
  ["Be\u00adstel\u200blen", "Bestellen"],
  ["\u2066$10\u2069", "$10"],
  ["", ""],
])("normalizeText(%j) is %j", (text, expected) => {
  expect(normalizeText(text)).toBe(expected);
});

test("splitLines drops blank lines", () => {
  expect(splitLines("\n Total \n \n $10\n")).toEqual(["Total", "$10"]);
});

test.each([
  ["abc", "abc"],
  ["abcd", "abc…"],
  ["ab😀", "ab\ufffd…"],
])("truncateText(%j, 3) is %j", (text, expected) => {
  expect(truncateText(text, 3)).toBe(expected);
});
