// Scans the text of a selector. It does not read the DOM.

export const STRING_PATTERN =
  /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`(?:\\.|[^`\\])*`/s;
export const REGEX_PATTERN =
  /\/(?:\\.|\[(?:\\.|[^\]\\])*\]|[^/\\[])+\/[dgimsuvy]*/s;

/** A regular expression is recognized only where a value starts, since XPath has slashes too. */
const LITERAL_PATTERN = new RegExp(
  String.raw`\\[\da-fA-F]{1,6} ?|\\.|${STRING_PATTERN.source}|(?<=[=(:]\s*)${REGEX_PATTERN.source}`,
  "gs",
);
const STRING_ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t" };

/** Replaces strings, regular expressions and escapes with underscores, so that indexes stay valid. */
export function maskLiterals(text: string): string {
  return text.replace(LITERAL_PATTERN, (literal) => "_".repeat(literal.length));
}

/** As `maskLiterals`, and also masks what is inside brackets of any kind. */
export function maskNested(text: string): string {
  let depth = 0;
  return maskLiterals(text).replace(/./gs, (character) => {
    if (")]}".includes(character)) depth--;
    const isNested = depth > 0;
    if ("([{".includes(character)) depth++;
    return isNested ? "_" : character;
  });
}

/** Splits `text` at each match of the global `separator` that is outside literals and brackets. */
export function splitTopLevel(text: string, separator: RegExp): string[] {
  const parts: string[] = [];
  let start = 0;
  for (const match of maskNested(text).matchAll(separator)) {
    parts.push(text.slice(start, match.index).trim());
    start = match.index + match[0].length;
  }
  return [...parts, text.slice(start).trim()];
}

function matchesWhole(text: string, pattern: RegExp): boolean {
  return text !== "" && pattern.exec(text)?.[0] === text;
}

/** Returns the value of a quoted string or of a regular expression such as `/pay/i`, or null if `text` is neither. */
export function parseTextLiteral(text: string): string | RegExp | null {
  if (matchesWhole(text, STRING_PATTERN))
    return text
      .slice(1, -1)
      .replace(
        /\\(?:u([\da-f]{4})|(.))/gis,
        (_, code: string | undefined, character: string) =>
          code
            ? String.fromCharCode(parseInt(code, 16))
            : (STRING_ESCAPES[character] ?? character),
      );
  if (!matchesWhole(text, REGEX_PATTERN)) return null;
  const end = text.lastIndexOf("/");
  return new RegExp(text.slice(1, end), text.slice(end + 1));
}

/** Parses a string, regular expression, boolean or number. Returns null for anything else. */
export function parseLiteral(
  text: string,
): string | RegExp | boolean | number | null {
  if (text === "true" || text === "false") return text === "true";
  return /^-?\d+$/.test(text) ? Number(text) : parseTextLiteral(text);
}
