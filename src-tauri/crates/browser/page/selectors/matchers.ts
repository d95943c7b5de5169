// Playwright's rules for matching an element by its text, label, attribute or role.
import { hasHitArea } from "../aria/hit-areas";
import { getLabels } from "../aria/labels";
import { getName } from "../aria/names";
import { getRole } from "../aria/roles";
import {
  getCheckedState,
  getExpandedState,
  isDisabled,
  isSelected,
} from "../aria/states";
import { memoize } from "../dom/cache";
import { getShadowRoot } from "../dom/shadow-roots";
import { findClosest } from "../dom/traversal";
import { normalizeText } from "../text/normalize";
import {
  createDescendantQuery,
  type ElementPredicate,
  type Query,
  queryDescendants,
} from "./query";

export type TextMatcher = (text: string) => boolean;

const NO_TEXT_SELECTOR = "head, head *, script, noscript, style";
const ROLE_STATE_READERS: Record<string, (element: Element) => unknown> = {
  checked: getCheckedState,
  pressed: (element) => element.getAttribute("aria-pressed") === "true",
  selected: isSelected,
  expanded: getExpandedState,
  disabled: isDisabled,
  level: (element) =>
    Number(
      element.getAttribute("aria-level") ??
        /^h([1-6])$/.exec(element.localName)?.[1],
    ),
};

/** A string matches as a substring in any letter case or, with `isExact`, as the whole text in its own case. */
export function createTextMatcher(
  pattern: unknown,
  isExact = false,
): TextMatcher {
  // `search` ignores `lastIndex`, which `test` would carry from one element to the next.
  if (pattern instanceof RegExp) return (text) => text.search(pattern) >= 0;
  if (typeof pattern !== "string")
    throw new SyntaxError("a text must be a string or a regular expression");
  const expected = normalizeText(pattern);
  const lowercaseExpected = expected.toLowerCase();
  return isExact
    ? (text) => normalizeText(text) === expected
    : (text) => normalizeText(text).toLowerCase().includes(lowercaseExpected);
}

function listChildNodes(element: Element): Node[] {
  const nodes: Node[] = [];
  for (const parent of [element, getShadowRoot(element)]) {
    for (let child = parent?.firstChild; child; child = child.nextSibling)
      nodes.push(child);
  }
  return nodes;
}

function isInputButton(element: Element): element is HTMLInputElement {
  return (
    element instanceof HTMLInputElement &&
    ["submit", "button", "reset"].includes(element.type)
  );
}

/** The text in the markup of `element`, including hidden text. */
export const getMarkupText = memoize((element: Element): string => {
  if (element.matches(NO_TEXT_SELECTOR)) return "";
  if (isInputButton(element)) return element.value;
  let text = "";
  for (const node of listChildNodes(element)) {
    if (node instanceof Element) text += getMarkupText(node);
    else if (node instanceof Text) text += node.data;
  }
  return text;
});

/** Matches an element whose text matches, unless that of a child does too. */
export function createInnermostTextPredicate(
  matcher: TextMatcher,
): ElementPredicate {
  const hasText = (node: Node) =>
    node instanceof Element &&
    !node.matches(NO_TEXT_SELECTOR) &&
    matcher(getMarkupText(node));
  return (element) =>
    hasText(element) && !listChildNodes(element).some(hasText);
}

/** Matches an element in which a run of text between child elements is exactly `text`. */
export function createOwnTextPredicate(text: string): ElementPredicate {
  const matcher = createTextMatcher(text, true);
  return (element) => {
    if (element.matches(NO_TEXT_SELECTOR)) return false;
    if (isInputButton(element)) return matcher(element.value);
    const runs = [""];
    for (const node of listChildNodes(element)) {
      if (node instanceof Text) runs[runs.length - 1] += node.data;
      else if (node instanceof Element) runs.push("");
    }
    return runs.some(matcher);
  };
}

/** Unlike other queries, a text query can match a scope itself. */
export function createTextQuery(predicate: ElementPredicate): Query {
  return (scopes) => {
    const candidates = scopes?.flatMap((scope) => [
      scope,
      ...queryDescendants([scope], "*"),
    ]);
    return [...new Set(candidates ?? queryDescendants(null, "*"))].filter(
      predicate,
    );
  };
}

export function createAttributeQuery(
  name: string,
  matcher: TextMatcher,
): Query {
  return createDescendantQuery(
    (element) => matcher(element.getAttribute(name)!),
    `[${name}]`,
  );
}

function listLabelTexts(element: Element): string[] {
  if (element.ariaLabelledByElements?.length)
    return element.ariaLabelledByElements.map(getMarkupText);
  const ariaLabel = element.getAttribute("aria-label");
  return ariaLabel?.trim()
    ? [ariaLabel]
    : getLabels(element).map(getMarkupText);
}

export function createLabelQuery(matcher: TextMatcher): Query {
  return createDescendantQuery((element) =>
    listLabelTexts(element).some(matcher),
  );
}

function isExposedToAria(element: Element): boolean {
  const box =
    element instanceof HTMLOptionElement
      ? (element.closest("select") ?? element)
      : element;
  return (
    hasHitArea(box) &&
    !findClosest(
      element,
      (ancestor) => ancestor.getAttribute("aria-hidden") === "true",
    )
  );
}

/** `options` has `includeHidden` and the expected states, such as `checked`. */
export function createRoleQuery(
  role: string,
  nameMatcher: TextMatcher | null,
  options: Record<string, unknown>,
): Query {
  const { includeHidden, ...states } = options;
  const statePredicates = Object.entries(states).map(
    ([state, expected]): ElementPredicate => {
      if (!Object.hasOwn(ROLE_STATE_READERS, state))
        throw new SyntaxError(`a role has no option \`${state}\``);
      return (element) => ROLE_STATE_READERS[state]!(element) === expected;
    },
  );
  return createDescendantQuery(
    (element) =>
      getRole(element) === role.toLowerCase() &&
      statePredicates.every((predicate) => predicate(element)) &&
      (!nameMatcher || nameMatcher(getName(element))) &&
      (includeHidden === true || isExposedToAria(element)),
  );
}
