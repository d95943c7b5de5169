// Compares two samples of an element.
import { hasFieldRole, hasToggleRole } from "../aria/roles";
import type { Change } from "../bindings";
import { getTickerTexts } from "../dom/mutations";
import { stripMarkers } from "../forms/value-markers";
import { containsAmount } from "../text/amounts";
import {
  differsOnlyWithin,
  formatLineDifference,
  hasOnlyAddedLines,
  isEqualIgnoringNumbers,
} from "../text/diff";
import { truncateText } from "../text/normalize";
import { isEquivalentText } from "../text/volatile";
import type { Disambiguators } from "./disambiguators";
import type { Sample } from "./sample";
import { isSameDestination } from "./urls";

/**
 * The differences that a comparison accepts, besides volatile text.
 * - `strict`: none.
 * - `added-lines`: new context lines that contain no amount.
 * - `hover-effects`: those, and what the pointer's arrival causes: lines that disappear, and an arrow after the name.
 */
export type Tolerance = "strict" | "added-lines" | "hover-effects";

type DisambiguatorKey = Exclude<keyof Disambiguators, "lastInputAt">;

/** In CSS pixels. */
const MIN_POSITION_TOLERANCE = 4;
const MAX_POSITION_TOLERANCE = 24;
const MAX_CHANGE_TEXT_LENGTH = 300;
/** The numbers in "Inbox (3)" and "12 results". */
const ITEM_COUNT = /\(\d+\)|\d+(?= \p{Ll})/gu;
const PERCENTAGE = /\d[.,]\d+ ?%/g;
const TRAILING_ARROW = /[→›»>\s]+$/;
/** Each disambiguator with its `Change.field`, which is part of the API. */
const DISAMBIGUATOR_FIELDS: [DisambiguatorKey, string][] = [
  ["heading", "heading"],
  ["recordId", "record"],
  ["imageUrl", "picture"],
  ["title", "title"],
  ["visibleLabel", "face"],
  ["state", "state"],
];

/** New lines near a field, or in a form or page, are feedback. In an item, they may mean that it is a different item. */
export function getDefaultTolerance(
  element: Element,
  sample: Sample,
): Tolerance {
  return !sample.scope?.isItem ||
    (hasFieldRole(element) && !hasToggleRole(element))
    ? "added-lines"
    : "strict";
}

function createChange(
  field: string,
  before: string | null,
  after: string | null,
): Change {
  return {
    field,
    before: truncateText(before ?? "", MAX_CHANGE_TEXT_LENGTH),
    after: truncateText(after ?? "", MAX_CHANGE_TEXT_LENGTH),
  };
}

/** True if two lines differ only in a self-updating counter, and contain no amount. */
function isTickerUpdate(before: string, after: string): boolean {
  return (
    isEqualIgnoringNumbers(before, after) &&
    !containsAmount(after.replace(PERCENTAGE, "")) &&
    getTickerTexts().some((tickerText) =>
      differsOnlyWithin(before, after, tickerText),
    )
  );
}

function isSameContext(
  previous: Sample,
  current: Sample,
  elapsedSeconds: number,
  tolerance: Tolerance,
): boolean {
  const before = stripMarkers(previous.fingerprint.context);
  const after = stripMarkers(current.fingerprint.context);
  if (isEquivalentText(before, after, elapsedSeconds)) return true;
  if (tolerance === "strict") return false;
  const isItem = !!previous.scope?.isItem;
  // In an item, a number may be all that distinguishes it from the next one.
  const isSameLine = (beforeLine: string, afterLine: string) =>
    isEquivalentText(beforeLine, afterLine, elapsedSeconds) ||
    (!isItem && isTickerUpdate(beforeLine, afterLine));
  if (hasOnlyAddedLines(before, after, isSameLine)) return true;
  return (
    tolerance === "hover-effects" &&
    !isItem &&
    hasOnlyAddedLines(after, before, Object.is)
  );
}

function isSameName(
  before: string,
  after: string,
  elapsedSeconds: number,
  tolerance: Tolerance,
): boolean {
  if (
    tolerance === "hover-effects" &&
    after.replace(TRAILING_ARROW, "") === before
  )
    return true;
  return isEquivalentText(before, after, elapsedSeconds);
}

function isEquivalentDisambiguator(
  key: DisambiguatorKey,
  before: string,
  after: string,
  elapsedSeconds: number,
): boolean {
  switch (key) {
    case "heading":
      return isEquivalentText(
        before.replace(ITEM_COUNT, ""),
        after.replace(ITEM_COUNT, ""),
        elapsedSeconds,
      );
    case "title":
    case "visibleLabel":
      return (
        isEquivalentText(before, after, elapsedSeconds) ||
        (isEqualIgnoringNumbers(before, after) && !containsAmount(after))
      );
    default:
      return false;
  }
}

function findDisambiguatorChanges(
  previous: Disambiguators,
  current: Disambiguators,
  elapsedSeconds: number,
): Change[] {
  const changes: Change[] = [];
  for (const [key, field] of DISAMBIGUATOR_FIELDS) {
    const before = previous[key];
    const after = current[key];
    // A missing value is no change: images load late, and tooltip scripts remove `title`.
    if (!before || !after || before === after) continue;
    if (key === "state" && previous.lastInputAt !== current.lastInputAt)
      continue;
    if (!isEquivalentDisambiguator(key, before, after, elapsedSeconds))
      changes.push(createChange(field, before, after));
  }
  return changes;
}

/** Finds the changes that make `current` a different control from `previous`. Ignores the position; see `hasMoved`. */
export function findChanges(
  previous: Sample,
  current: Sample,
  tolerance: Tolerance,
): Change[] {
  const before = previous.fingerprint;
  const after = current.fingerprint;
  const elapsedSeconds =
    Math.abs(current.timestamp - previous.timestamp) / 1000;
  const changes: Change[] = [];
  if (before.role !== after.role)
    changes.push(createChange("role", before.role, after.role));
  if (!isSameName(before.name, after.name, elapsedSeconds, tolerance))
    changes.push(createChange("name", before.name, after.name));
  if (!isSameDestination(before.destination, after.destination))
    changes.push(
      createChange("destination", before.destination, after.destination),
    );
  if (!isSameContext(previous, current, elapsedSeconds, tolerance)) {
    const difference = formatLineDifference(before.context, after.context);
    changes.push(createChange("context", difference.before, difference.after));
  }
  if (changes.length) return changes;
  return findDisambiguatorChanges(
    previous.disambiguators,
    current.disambiguators,
    elapsedSeconds,
  );
}

export function isEquivalentSample(
  previous: Sample,
  current: Sample,
  tolerance: Tolerance,
): boolean {
  return findChanges(previous, current, tolerance).length === 0;
}

/** True if the element moved by more than half its height, within the position tolerances. */
export function hasMoved(previous: Sample, current: Sample): boolean {
  const before = previous.fingerprint.position;
  const after = current.fingerprint.position;
  const maxDistance = Math.min(
    MAX_POSITION_TOLERANCE,
    Math.max(before.height / 2, MIN_POSITION_TOLERANCE),
  );
  return Math.hypot(before.x - after.x, before.y - after.y) > maxDistance;
}
