import { expect, test, vi } from "vitest";
import timeVectors from "../../../gate/tests/time_vectors.json";

/** The module compiles its pattern once, for the document's language. */
async function importForLanguage(language: string) {
  vi.resetModules();
  document.documentElement.lang = language;
  return import("./volatile");
}

// The gate's comparison of approved and current text must satisfy the same vectors.
test.each(timeVectors)(
  "$before and $after after $elapsedSeconds s: $isSame",
  async ({ before, after, elapsedSeconds, isSame }) => {
    const { isEquivalentText } = await importForLanguage("en");
    expect(isEquivalentText(before, after, elapsedSeconds)).toBe(isSame);
  },
);

test.each([
  ["de", "vor 2 Minuten", "vor 5 Minuten"],
  ["pl-PL", "2 minuty temu", "5 minut temu"],
  ["", "il y a 2 minutes", "il y a 3 minutes"],
])(
  "a relative time is volatile in the language %j",
  async (language, before, after) => {
    const { isEquivalentText } = await importForLanguage(language);
    expect(isEquivalentText(before, after, 60)).toBe(true);
  },
);

test.each([
  ["Arrives in 2 days", "Arrives in 9 days"],
  ["iPhone 6s", "iPhone 5s"],
  ["09:00", "09:30"],
  ["09:59 left, $10", "09:58 left, $20"],
])("%s differs from %s one second later", async (before, after) => {
  const { isEquivalentText } = await importForLanguage("en");
  expect(isEquivalentText(before, after, 1)).toBe(false);
});
