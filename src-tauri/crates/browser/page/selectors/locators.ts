// Compiles a target's text: a selector string, or locator calls such as `getByRole('row').first()`. Nothing is evaluated as code.
import { hasHitArea } from "../aria/hit-areas";
import { compileSelectorString } from "./engines";
import {
  createAttributeQuery,
  createInnermostTextPredicate,
  createLabelQuery,
  createRoleQuery,
  createTextMatcher,
  createTextQuery,
  getMarkupText,
} from "./matchers";
import {
  chainQueries,
  createFilterQuery,
  createIndexQuery,
  type ElementPredicate,
  type Query,
} from "./query";
import { parseLiteral, splitTopLevel } from "./syntax";

type Options = Record<string, unknown>;

const LOCATOR_START = /^(?:page\.)?(?=(?:getBy\w+|locator)\()/;
const ATTRIBUTES_BY_METHOD: Record<string, string> = {
  getByPlaceholder: "placeholder",
  getByAltText: "alt",
  getByTitle: "title",
};

function splitList(text: string): string[] {
  // The prefix lets the scanner recognize a regular expression at the start.
  return splitTopLevel(`:${text}`, /^:|,/g).filter(Boolean);
}

function parseValue(text: string): unknown {
  if (LOCATOR_START.test(text)) return compileSelector(text);
  if (text.startsWith("{") && text.endsWith("}"))
    return Object.fromEntries(splitList(text.slice(1, -1)).map(parseProperty));
  const literal = parseLiteral(text);
  if (literal === null)
    throw new SyntaxError(
      "an argument must be a literal, an object or a locator",
    );
  return literal;
}

function parseProperty(text: string): [string, unknown] {
  const [, key, valueText] = /^["']?(\w+)["']?\s*:\s*(.+)$/s.exec(text) ?? [];
  if (!key) throw new SyntaxError("an option has the form `name: value`");
  return [key, parseValue(valueText!)];
}

function requireString(value: unknown, method: string): string {
  if (typeof value !== "string")
    throw new SyntaxError(`\`${method}\` takes a string`);
  return value;
}

function requireOptions(value: unknown = {}): Options {
  if (Object.getPrototypeOf(value) !== Object.prototype)
    throw new SyntaxError("options must be an object");
  return value as Options;
}

function compileFilterOption([key, value]: [
  string,
  unknown,
]): ElementPredicate {
  if (key === "visible") return (element) => hasHitArea(element) === value;
  if (key === "hasText" || key === "hasNotText") {
    const matcher = createTextMatcher(value);
    return (element) => matcher(getMarkupText(element)) === (key === "hasText");
  }
  if ((key === "has" || key === "hasNot") && typeof value === "function")
    return (element) =>
      (value as Query)([element]).length > 0 === (key === "has");
  throw new SyntaxError(`\`${key}\` is not a filter, or has the wrong type`);
}

function compileFilters(options: unknown): Query[] {
  return Object.entries(requireOptions(options)).map((option) =>
    createFilterQuery(compileFilterOption(option)),
  );
}

function compileGetBy(
  method: string,
  pattern: unknown,
  { exact, ...options }: Options,
): Query {
  if (method === "getByRole") {
    const { name, ...states } = options;
    const nameMatcher =
      name === undefined ? null : createTextMatcher(name, exact === true);
    return createRoleQuery(requireString(pattern, method), nameMatcher, states);
  }
  const [unknownKey] = Object.keys(options);
  if (unknownKey)
    throw new SyntaxError(`\`${method}\` has no option \`${unknownKey}\``);
  const matcher = createTextMatcher(
    pattern,
    exact === true || method === "getByTestId",
  );
  if (method === "getByText")
    return createTextQuery(createInnermostTextPredicate(matcher));
  if (method === "getByLabel") return createLabelQuery(matcher);
  const attribute =
    method === "getByTestId" ? "data-testid" : ATTRIBUTES_BY_METHOD[method];
  if (!attribute) throw new SyntaxError(`\`${method}\` is not supported`);
  return createAttributeQuery(attribute, matcher);
}

function compileCall(call: string): Query[] {
  const [, method, argumentText] = /^(\w+)\((.*)\)$/s.exec(call) ?? [];
  if (!method) throw new SyntaxError("a locator is a chain of calls");
  const [value, options] = splitList(argumentText!).map(parseValue);
  switch (method) {
    case "locator":
      return [
        compileSelectorString(requireString(value, method)),
        ...compileFilters(options),
      ];
    case "filter":
      return compileFilters(value);
    case "first":
      return [createIndexQuery(0)];
    case "last":
      return [createIndexQuery(-1)];
    case "nth":
      return [createIndexQuery(value)];
    default:
      if (!method.startsWith("getBy"))
        throw new SyntaxError(`\`${method}\` is not supported`);
      return [compileGetBy(method, value, requireOptions(options))];
  }
}

/** Compiling or running the query throws a `SyntaxError` if `text` is invalid. Run it once: it may cache matches. */
export function compileSelector(text: string): Query {
  const selector = text.trim();
  if (!LOCATOR_START.test(selector)) return compileSelectorString(selector);
  const [calls, ...parts] = splitTopLevel(
    selector.replace(LOCATOR_START, ""),
    />>/g,
  );
  return chainQueries([
    ...splitTopLevel(calls!, /\./g).flatMap(compileCall),
    ...parts.map(compileSelector),
  ]);
}
