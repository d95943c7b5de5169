// Comparisons of two versions of a text.
import { containsAmount } from "./amounts";

const NUMERIC_CHARACTERS = /[\d.,\s]/g;
const LINE_SEPARATOR = " · ";

/** True for "Pay $10" and "Pay $20", and false for "Pay $10" and "Delete". */
export function isEqualIgnoringNumbers(before: string, after: string): boolean {
  return (
    before.replace(NUMERIC_CHARACTERS, "") ===
    after.replace(NUMERIC_CHARACTERS, "")
  );
}

/** True if `extended` is `original` plus lines that contain no amount, such as a validation message. */
export function hasOnlyAddedLines(
  original: string,
  extended: string,
  isSameLine: (originalLine: string, extendedLine: string) => boolean,
): boolean {
  const originalLines = original ? original.split("\n") : [];
  let matchedCount = 0;
  for (const line of extended.split("\n")) {
    if (
      matchedCount < originalLines.length &&
      isSameLine(originalLines[matchedCount]!, line)
    )
      matchedCount++;
    else if (containsAmount(line)) return false;
  }
  return matchedCount === originalLines.length;
}

/** True if every difference between `before` and `after` lies inside `substring` of `after`. */
export function differsOnlyWithin(
  before: string,
  after: string,
  substring: string,
): boolean {
  const index = after.indexOf(substring);
  return (
    index >= 0 &&
    before.startsWith(after.slice(0, index)) &&
    before.endsWith(after.slice(index + substring.length))
  );
}

function formatUniqueLines(lines: string[], otherLines: string[]): string {
  return lines
    .filter((line) => !otherLines.includes(line))
    .join(LINE_SEPARATOR);
}

/** Returns the lines that only one version has, or all lines if only their order or number differs. */
export function formatLineDifference(
  before: string,
  after: string,
): { before: string; after: string } {
  const beforeLines = before.split("\n");
  const afterLines = after.split("\n");
  const removed = formatUniqueLines(beforeLines, afterLines);
  const added = formatUniqueLines(afterLines, beforeLines);
  if (removed || added) return { before: removed, after: added };
  return {
    before: beforeLines.join(LINE_SEPARATOR),
    after: afterLines.join(LINE_SEPARATOR),
  };
}
