import { expect, test } from "vitest";
import { serializeJson } from "./json";

test("replaces a lone surrogate", () => {
  expect(JSON.parse(serializeJson("a\ud83db"))).toBe("a\ufffdb");
});

test.each(["😀", String.raw`C:\ud83d`])("keeps %s", (text) => {
  expect(JSON.parse(serializeJson(text))).toBe(text);
});
