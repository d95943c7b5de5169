// @vitest-environment node
import { expect, test } from "vitest";
import { formatIsoDate, getDayRange } from "./dates";
import { formatCount, formatCountdown, formatDuration } from "./format";
import { getReceiptStyle, getRunStyle } from "./statusStyles";
import { addDefaultScheme, getHost } from "./urls";

test.each([
  [12.4, "12 ms"],
  [1500, "1.5 s"],
  [125_000, "2 min 5 s"],
])("formatDuration(%d) is %s", (durationMs, expected) => {
  expect(formatDuration(durationMs)).toBe(expected);
});

test.each([
  [600_000, "10:00"],
  [60_001, "1:01"],
  [-5000, "0:00"],
])("formatCountdown(%d) is %s", (remainingMs, expected) => {
  expect(formatCountdown(remainingMs)).toBe(expected);
});

test("formatCount pluralises every count but 1", () => {
  expect([0, 1, 2].map((count) => formatCount(count, "step"))).toEqual([
    "0 steps",
    "1 step",
    "2 steps",
  ]);
});

test("formatIsoDate uses the local date, and its offset crosses a year", () => {
  const timestamp = Date.parse("2026-12-30T23:30Z");
  expect(formatIsoDate(timestamp)).toBe("2026-12-31");
  expect(formatIsoDate(timestamp, 1)).toBe("2027-01-01");
});

test("getDayRange covers the 25 hours of the day on which daylight saving time ends", () => {
  const { startTime, endTime } = getDayRange("2026-10-25");
  expect(endTime - startTime).toBe(25 * 3_600_000);
});

test.each([
  [" shop.example/cart ", "https://shop.example/cart"],
  ["localhost:3000", "http://localhost:3000"],
  ["http://shop.example", "http://shop.example"],
])("addDefaultScheme(%j) is %s", (address, expected) => {
  expect(addDefaultScheme(address)).toBe(expected);
});

test("getHost keeps the port, and returns a URL with another scheme unchanged", () => {
  expect(getHost("https://shop.example:8443/cart?item=1")).toBe(
    "shop.example:8443",
  );
  expect(getHost("about:blank")).toBe("about:blank");
});

test("a receipt shows its outcome only if the submit was allowed", () => {
  expect(getReceiptStyle({ end: "approved" }, { state: "unknown" }).label).toBe(
    "Outcome unknown",
  );
  expect(getReceiptStyle({ end: "denied" }, { state: "verified" }).label).toBe(
    "Denied",
  );
});

test("a run shows its error code, or the state in which its outcome was resolved", () => {
  expect(getRunStyle({ status: "failed", code: "STALE_ELEMENT" }).label).toBe(
    "Stale element",
  );
  expect(getRunStyle({ status: "outcome_unknown" }, "verified").label).toBe(
    "Verified afterwards",
  );
});
