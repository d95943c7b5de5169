// String normalisation.

const INVISIBLE_CHARACTERS = /[\u200b\u00ad\u200e\u200f\u2066-\u2069]/g;

/** Matches only the whitespace that must change, so that most strings are not copied. */
export function collapseWhitespace(text: string): string {
  return text.replace(/\s{2,}|[^\S ]/g, " ");
}

/** Removes invisible formatting characters, collapses whitespace and trims. */
export function normalizeText(text: string): string {
  return (
    text && collapseWhitespace(text.replace(INVISIBLE_CHARACTERS, "")).trim()
  );
}

/** Splits `text` into normalised, non-empty lines. */
export function splitLines(text: string): string[] {
  return text.split("\n").map(normalizeText).filter(Boolean);
}

/** Cuts `text` at `maxLength` and appends an ellipsis. Replaces a split surrogate pair, which Rust's JSON parser rejects. */
export function truncateText(text: string, maxLength: number): string {
  return text.length > maxLength
    ? `${text.slice(0, maxLength).toWellFormed()}…`
    : text;
}
