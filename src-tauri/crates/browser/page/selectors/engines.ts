// Compiles Playwright's selector strings: parts such as `text=Pay` or `role=button[name="Pay"]`, joined by `>>`.
import { hasHitArea } from "../aria/hit-areas";
import { compileCss } from "./css";
import {
  createAttributeQuery,
  createInnermostTextPredicate,
  createOwnTextPredicate,
  createRoleQuery,
  createTextMatcher,
  createTextQuery,
  type TextMatcher,
} from "./matchers";
import {
  chainQueries,
  createFilterQuery,
  createIndexQuery,
  type Query,
} from "./query";
import { maskNested, parseLiteral, parseTextLiteral } from "./syntax";

const PART_SEPARATOR = /(?<!>)>>(?!>)/;
/** Quotes and brackets in such a part are ordinary characters, as in `text=Don't pay`. */
const UNQUOTED_TEXT_PART = /^\s*text\s*=\s*[^\s"'`/]/;

function splitParts(selector: string): string[] {
  const scanned = UNQUOTED_TEXT_PART.test(selector)
    ? selector
    : maskNested(selector);
  const index = scanned.search(PART_SEPARATOR);
  if (index < 0) return [selector.trim()];
  return [
    selector.slice(0, index).trim(),
    ...splitParts(selector.slice(index + 2)),
  ];
}

function compileText(body: string): Query {
  const literal = parseTextLiteral(body);
  return createTextQuery(
    typeof literal === "string"
      ? createOwnTextPredicate(literal)
      : createInnermostTextPredicate(createTextMatcher(literal ?? body)),
  );
}

/** `valueText` may end in `i` or `s`, for a match that ignores or respects letter case. */
function compileNameMatcher(operator: string, valueText: string): TextMatcher {
  const [, quotedText, flag] = /^(.*["'])\s*([is])$/is.exec(valueText) ?? [];
  const name = parseTextLiteral(quotedText ?? valueText) ?? valueText;
  if (name instanceof RegExp) return createTextMatcher(name);
  const start = operator === "" || operator === "^" ? "^" : "";
  const end = operator === "" || operator === "$" ? "$" : "";
  return createTextMatcher(
    new RegExp(
      start + RegExp.escape(name.trim()) + end,
      flag?.toLowerCase() === "i" ? "i" : "",
    ),
  );
}

function compileRole(body: string): Query {
  const masked = maskNested(body);
  const role = /^([\w-]+)(?:\s*\[_*\])*$/.exec(masked)?.[1];
  if (!role)
    throw new SyntaxError(
      'a role selector has the form role=button[name="Pay"]',
    );
  let nameMatcher: TextMatcher | null = null;
  const options: Record<string, unknown> = {};
  for (const { 0: brackets, index } of masked.matchAll(/\[_*\]/g)) {
    const attribute = body.slice(index + 1, index + brackets.length - 1).trim();
    const [, key = attribute, operator = "", valueText = "true"] =
      /^([\w-]+)\s*([*^$]?)=\s*(.*)$/s.exec(attribute) ?? [];
    if (key === "name") nameMatcher = compileNameMatcher(operator, valueText);
    else
      options[key === "include-hidden" ? "includeHidden" : key] =
        parseLiteral(valueText) ?? valueText;
  }
  return createRoleQuery(role, nameMatcher, options);
}

function compileXPath(expression: string): Query {
  return (scopes) => {
    const relativeExpression =
      scopes && expression.startsWith("/") ? `.${expression}` : expression;
    const nodes = (scopes ?? [document]).flatMap((scope) => {
      const result = document.evaluate(
        relativeExpression,
        scope,
        null,
        XPathResult.ORDERED_NODE_SNAPSHOT_TYPE,
      );
      return Array.from({ length: result.snapshotLength }, (_, index) =>
        result.snapshotItem(index),
      );
    });
    return [...new Set(nodes)].filter((node) => node instanceof Element);
  };
}

function compilePart(part: string): Query {
  if (/^["']/.test(part)) return compileText(part);
  if (/^\(*\/\/|^\.\./.test(part)) return compileXPath(part);
  const [, engine = "css", body = part] =
    /^([\w-]+)\s*=\s*(.*)$/s.exec(part) ?? [];
  if (!body) throw new SyntaxError("a part is empty");
  switch (engine) {
    case "css":
      return compileCss(body);
    case "text":
      return compileText(body);
    case "role":
      return compileRole(body);
    case "xpath":
      return compileXPath(body);
    case "nth":
      return createIndexQuery(parseLiteral(body));
    case "visible":
      return createFilterQuery(
        (element) => hasHitArea(element) === (body === "true"),
      );
    case "id":
    case "data-testid":
    case "data-test-id":
    case "data-test":
      return createAttributeQuery(
        engine,
        (value) => value === (parseTextLiteral(body) ?? body),
      );
    default:
      throw new SyntaxError(`\`${engine}=\` is not supported`);
  }
}

export function compileSelectorString(selector: string): Query {
  return chainQueries(splitParts(selector).map(compilePart));
}
