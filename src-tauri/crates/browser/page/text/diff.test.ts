import { expect, test } from "vitest";
import { containsAmount } from "./amounts";
import {
  differsOnlyWithin,
  formatLineDifference,
  hasOnlyAddedLines,
  isEqualIgnoringNumbers,
} from "./diff";

test.each(["$10", "10 €", "Total 12,50", "CHF 5", "99 kr", "500円"])(
  "%s contains an amount",
  (text) => {
    expect(containsAmount(text)).toBe(true);
  },
);

test.each(["3 items", "10:30", "24.12.2031"])(
  "%s contains no amount",
  (text) => {
    expect(containsAmount(text)).toBe(false);
  },
);

test.each([
  ["Pay $1,020.00", true],
  ["Pay €10", false],
  ["Delete", false],
])(
  "isEqualIgnoringNumbers compares Pay $10 with %s as %s",
  (after, expected) => {
    expect(isEqualIgnoringNumbers("Pay $10", after)).toBe(expected);
  },
);

test.each([
  ["an added message", "Name\nRequired\nEmail", true],
  ["an added amount", "Name\nFee $2\nEmail", false],
  ["a removed line", "Name", false],
  ["reordered lines", "Email\nName", false],
])("hasOnlyAddedLines with %s", (_, extended, expected) => {
  expect(hasOnlyAddedLines("Name\nEmail", extended, Object.is)).toBe(expected);
});

test.each([
  ["Row 1, 12 online", true],
  ["Row 2, 12 online", false],
])("differsOnlyWithin compares with %s as %s", (after, expected) => {
  expect(differsOnlyWithin("Row 1, 9 online", after, "12")).toBe(expected);
});

test("formatLineDifference omits the common lines", () => {
  expect(formatLineDifference("Lamp\n$10", "Lamp\n$20")).toEqual({
    before: "$10",
    after: "$20",
  });
});

test("formatLineDifference gives all lines if only their order differs", () => {
  expect(formatLineDifference("A\nB", "B\nA")).toEqual({
    before: "A · B",
    after: "B · A",
  });
});
