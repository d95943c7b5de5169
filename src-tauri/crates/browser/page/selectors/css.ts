// Compiles CSS with Playwright's pseudo-classes, such as `:has-text()` and `:visible`.
import { hasHitArea } from "../aria/hit-areas";
import { memoizeValue } from "../dom/cache";
import { queryAll } from "../dom/traversal";
import {
  createInnermostTextPredicate,
  createOwnTextPredicate,
  createTextMatcher,
  getMarkupText,
} from "./matchers";
import {
  type ElementPredicate,
  getParentOrHost,
  type Query,
  queryDescendants,
  reachesAny,
  type Scopes,
} from "./query";
import {
  maskLiterals,
  maskNested,
  parseTextLiteral,
  splitTopLevel,
} from "./syntax";

const CUSTOM_PSEUDO_CLASS =
  /:(?:(?:has-text|text|text-is|text-matches)\(|visible(?![\w-]))/;
/** These two patterns apply to text that `maskNested` has masked. */
const PSEUDO_CLASS = /:([\w-]+)(\(_*\))?/g;
const COMBINATOR_AND_COMPOUND = /\s*([>+~]?)\s*([^\s>+~]+)/gy;

function parseStrings(argumentText: string): [string, ...string[]] {
  return splitTopLevel(argumentText, /,/g).map((text) => {
    const value = parseTextLiteral(text);
    if (typeof value !== "string")
      throw new SyntaxError("a text pseudo-class takes a text in quotes");
    return value;
  }) as [string, ...string[]];
}

function compilePseudoClass(
  name: string,
  argumentText: string,
): ElementPredicate {
  switch (name) {
    case "visible":
      return hasHitArea;
    case "has-text": {
      const matcher = createTextMatcher(parseStrings(argumentText)[0]);
      return (element) => matcher(getMarkupText(element));
    }
    case "text":
      return createInnermostTextPredicate(
        createTextMatcher(parseStrings(argumentText)[0]),
      );
    case "text-is":
      return createOwnTextPredicate(parseStrings(argumentText)[0]);
    case "text-matches": {
      const [source, flags] = parseStrings(argumentText);
      return createInnermostTextPredicate(
        createTextMatcher(new RegExp(source, flags)),
      );
    }
    case "has": {
      const query = compileCss(argumentText);
      return (element) => query([element]).length > 0;
    }
    case "is":
    case "where":
    case "not": {
      const query = compileCss(argumentText);
      let matches: Set<Element> | undefined;
      return (element) =>
        (matches ??= new Set(query(null))).has(element) !== (name === "not");
    }
    default:
      throw new SyntaxError(
        `\`:${name}\` cannot contain a Playwright pseudo-class`,
      );
  }
}

/** Separates a compound selector into its native part and the predicates of its other pseudo-classes. */
function compileCompound(text: string): {
  css: string;
  predicates: ElementPredicate[];
} {
  const predicates: ElementPredicate[] = [];
  let css = "";
  let start = 0;
  for (const { 0: masked, 1: name, index } of maskNested(text).matchAll(
    PSEUDO_CLASS,
  )) {
    const pseudoClass = text.slice(index, index + masked.length);
    if (!CUSTOM_PSEUDO_CLASS.test(maskLiterals(pseudoClass))) continue;
    predicates.push(
      compilePseudoClass(name!, pseudoClass.slice(name!.length + 2, -1)),
    );
    css += text.slice(start, index);
    start = index + masked.length;
  }
  return { css: css + text.slice(start) || "*", predicates };
}

function applyCombinator(
  scopes: Scopes,
  combinator: string,
  css: string,
): Element[] {
  if (!combinator) return queryDescendants(scopes, css);
  if (!scopes)
    throw new SyntaxError(`\`${combinator}\` needs a selector before it`);
  const scopeSet = new Set(scopes);
  if (combinator === ">")
    return queryDescendants(scopes, css).filter((element) =>
      scopeSet.has(getParentOrHost(element)!),
    );
  const parents = new Set(
    scopes.flatMap((scope) => getParentOrHost(scope) ?? []),
  );
  return queryDescendants([...parents], css).filter((element) =>
    combinator === "+"
      ? scopeSet.has(element.previousElementSibling!)
      : reachesAny(
          element,
          (sibling) => sibling.previousElementSibling,
          scopeSet,
        ),
  );
}

function compileComplexSelector(text: string): Query {
  const parts = [...maskNested(text).matchAll(COMBINATOR_AND_COMPOUND)];
  if (
    !text ||
    parts.reduce((length, part) => length + part[0].length, 0) < text.length
  )
    throw new SyntaxError("a selector is missing beside a combinator or comma");
  const steps = parts.map(
    ({ 0: masked, 1: combinator, 2: compound, index }) => {
      const end = index + masked.length;
      return {
        combinator: combinator!,
        ...compileCompound(text.slice(end - compound!.length, end)),
      };
    },
  );
  return (scopes) =>
    steps.reduce<Scopes>((matches, { combinator, css, predicates }) => {
      const candidates =
        css === ":scope" && matches
          ? matches
          : applyCombinator(matches, combinator, css);
      return candidates.filter((element) =>
        predicates.every((predicate) => predicate(element)),
      );
    }, scopes) ?? [];
}

const getDocumentIndexes = memoizeValue(
  () => new Map(queryAll("*").map((element, index) => [element, index])),
);

export function compileCss(text: string): Query {
  const isNative = !CUSTOM_PSEUDO_CLASS.test(maskLiterals(text));
  let alternatives: Query[] | undefined;
  return (scopes) => {
    if (isNative && !scopes) return queryAll(text);
    alternatives ??= splitTopLevel(text, /,/g).map(compileComplexSelector);
    const matches = [
      ...new Set(alternatives.flatMap((query) => query(scopes))),
    ];
    if (matches.length < 2) return matches;
    const indexes = getDocumentIndexes();
    return matches.toSorted(
      (first, second) => indexes.get(first)! - indexes.get(second)!,
    );
  };
}
