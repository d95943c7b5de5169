// Volatile text changes only because time passes: clocks, countdowns, relative times and viewer counts.

const CLOCK = /(?<![\d:])\d{1,3}:[0-5]\d(?::[0-5]\d(?:[.,]\d+)?)?(?!\d)/g;
const SHORT_UNITS = "seconds?|secs?|minutes?|mins?|hours?|hrs?|[smh]";
/** Used when the document declares no language. */
const DEFAULT_LANGUAGES = ["de", "fr", "es", "pt", "it", "nl", "ja", "zh"];
/** Covers the plural forms of the past and the future. */
const SAMPLE_COUNTS = [-1, -2, -5, -21, 1, 2, 5];

function createDurationPattern(units: string): string {
  return String.raw`(?:(?:about|over|almost|less than) )?(?:(?:\d+ ?|an? |a few )(?:${units})\b,? ?)+`;
}

// "In 2 days" is a delivery date, and "6s" after a word may be a model name, so neither is volatile.
const ENGLISH_PATTERNS = [
  `${createDurationPattern(`${SHORT_UNITS}|days?|d`)}ago`,
  `${createDurationPattern(SHORT_UNITS)}(?:left|remaining)`,
  `in ${createDurationPattern(SHORT_UNITS)}`,
  String.raw`\d[\d.,]*k? (?:(?:people|users|others|shoppers) (?:are )?(?:viewing|watching|looking|online)|views|watching)\b`,
  "just now",
  "moments? ago",
  String.raw`(?:\d+ ?m(?:in)? ?)?\d+ ?(?:seconds?|secs?)\b`,
  String.raw`(?<![\w.] ?)(?:\d+m ?)?\d+s\b`,
];

let relativeTimePattern: RegExp | undefined;

/** Returns samples such as "3 minutes ago" in `language`. */
function formatRelativeTimeSamples(language: string): string[] {
  const samples: string[] = [];
  for (const style of ["long", "short"] as const) {
    const formatter = new Intl.RelativeTimeFormat(language, { style });
    for (const unit of ["second", "minute", "hour"] as const) {
      for (const count of SAMPLE_COUNTS)
        samples.push(formatter.format(count, unit));
    }
  }
  return samples;
}

function convertSampleToPattern(sample: string): string {
  return sample
    .replace(/[.*+?^${}()|[\]\\]/g, "\\$&")
    .replace(/\s/g, " ?")
    .replace(/\d+/, "\\d+");
}

function createRelativeTimePattern(): RegExp {
  const languages =
    /^[a-z]{2,3}\b/i.exec(document.documentElement.lang) ?? DEFAULT_LANGUAGES;
  const samples = new Set(languages.flatMap(formatRelativeTimeSamples));
  const longestFirst = [...samples]
    .map(convertSampleToPattern)
    .toSorted((first, second) => second.length - first.length);
  return new RegExp(
    [...ENGLISH_PATTERNS, ...new Set(longestFirst)].join("|"),
    "gi",
  );
}

/** Replaces each volatile span of `text` with one placeholder character. */
function maskVolatileText(text: string): string {
  relativeTimePattern ??= createRelativeTimePattern();
  return text
    .replace(CLOCK, "⏱")
    .replace(relativeTimePattern, "⏱")
    .replace(/⏱ /g, "⏱");
}

/** Returns the value of `clock` in its smallest unit. */
function parseClock(clock: string): number {
  return clock
    .split(":")
    .reduce((total, part) => total * 60 + parseInt(part), 0);
}

/** True if a clock could have run from `before` to `after` in `elapsedSeconds`, unlike an appointment moved from 09:00 to 09:30. */
function isTimerDrift(
  before: string,
  after: string,
  elapsedSeconds: number,
): boolean {
  const beforeValue = parseClock(before);
  const afterValue = parseClock(after);
  const difference = Math.abs(afterValue - beforeValue);
  const hasThreeParts = before.split(":").length > 2;
  if (hasThreeParts) return difference <= 3 * elapsedSeconds + 60;
  const resemblesSchedule =
    beforeValue % 5 === 0 && afterValue % 5 === 0 && difference >= 15;
  if (resemblesSchedule) return Math.abs(difference - elapsedSeconds) <= 2;
  return difference <= 3 * elapsedSeconds + 4;
}

/** True if `before` and `after` are equal apart from volatile text that can have changed in `elapsedSeconds`. */
export function isEquivalentText(
  before: string,
  after: string,
  elapsedSeconds: number,
): boolean {
  if (before === after) return true;
  if (
    !/\d|now|ago/.test(before) ||
    maskVolatileText(before) !== maskVolatileText(after)
  )
    return false;
  const beforeClocks = before.match(CLOCK) ?? [];
  const afterClocks = after.match(CLOCK) ?? [];
  return beforeClocks.every((clock, index) =>
    isTimerDrift(clock, afterClocks[index] ?? "", elapsedSeconds),
  );
}
