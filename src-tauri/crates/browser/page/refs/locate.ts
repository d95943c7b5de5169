// Locates the elements that a plan's target names.
import { hasHitArea, hasVisibleHitArea } from "../aria/hit-areas";
import { describeElement, getName } from "../aria/names";
import { getRole } from "../aria/roles";
import { RETRY_UNTIL_DEADLINE, type Target } from "../bindings";
import { memoizeValue } from "../dom/cache";
import { findClosest, isWithin, queryAll } from "../dom/traversal";
import { isVisible } from "../dom/visibility";
import { ActionabilityError } from "../errors";
import { sampleElement } from "../fingerprint/sample";
import { compileSelector } from "../selectors/locators";
import { normalizeText } from "../text/normalize";
import { createEntry, getRefEntry, type RefEntry } from "./registry";
import { resolveEntry } from "./resolve";

const MAX_LISTED_MATCHES = 5;
const MAX_CONTEXT_EXCERPT_LENGTH = 60;

/** For common roles, the elements that can have the role implicitly. It avoids a scan of every element. */
const IMPLICIT_ROLE_SELECTORS: Record<string, string> = {
  button: "button, input, summary",
  link: "a, area",
  textbox: "input, textarea, [contenteditable], body",
  checkbox: "input",
  radio: "input",
  combobox: "input, select",
  heading: "h1, h2, h3, h4, h5, h6",
};

function formatTarget(target: Target): string {
  return typeof target === "string"
    ? target
    : `${target.role} "${target.name}"`;
}

/** Returns the ref in a target of the form `@ref`. */
function parseRef(target: Target): string | null {
  return typeof target === "string" && target.startsWith("@")
    ? target.slice(1)
    : null;
}

function findByRoleAndName(role: string, name: string): Element[] {
  const selector = Object.hasOwn(IMPLICIT_ROLE_SELECTORS, role)
    ? `${IMPLICIT_ROLE_SELECTORS[role]}, [role]`
    : "*";
  const expectedName = normalizeText(name);
  return queryAll(selector).filter(
    (element) => getRole(element) === role && getName(element) === expectedName,
  );
}

/** Finds every element that matches `target`, including hidden ones. */
export function findMatches(target: Target): Element[] {
  const ref = parseRef(target);
  if (ref !== null) return [resolveEntry(getRefEntry(ref))];
  if (typeof target !== "string")
    return findByRoleAndName(target.role, target.name);
  try {
    return compileSelector(target)(null);
  } catch (error) {
    // The browser's own messages quote only a part of `target`, and give no cause.
    const cause = error instanceof SyntaxError ? `: ${error.message}` : "";
    throw new ActionabilityError(
      "INVALID_PLAN",
      `${JSON.stringify(target)} is not a CSS selector or a Playwright selector${cause}. Use a selector, an "@ref" or {"role", "name"}.`,
    );
  }
}

/** Counts the matches of `target` that are rendered or are file inputs. */
export function countMatches(target: Target): number {
  return findMatches(target).filter(
    (element) => hasHitArea(element) || element.matches("[type=file]"),
  ).length;
}

const getOpenModals = memoizeValue(() =>
  queryAll("dialog:modal, [aria-modal=true]").filter(isVisible),
);

function isBehindModal(element: Element): boolean {
  if (findClosest(element, (ancestor) => ancestor.hasAttribute("inert")))
    return true;
  const modals = getOpenModals();
  return modals.length > 0 && !modals.some((modal) => isWithin(element, modal));
}

/** Keeps the rendered `matches`. Of several, prefers those that are not transparent, then those that no modal covers. */
function selectUsableMatches(matches: Element[]): Element[] {
  let usable = matches.filter(hasHitArea);
  if (usable.length > 1 && usable.some(hasVisibleHitArea))
    usable = usable.filter(hasVisibleHitArea);
  if (usable.length > 1 && !usable.every(isBehindModal))
    usable = usable.filter((element) => !isBehindModal(element));
  return usable;
}

function createNotFoundError(
  target: Target,
  hiddenCount: number,
): ActionabilityError {
  const phrase = hiddenCount > 1 ? "elements match" : "element matches";
  const detail = hiddenCount ? ` ${hiddenCount} hidden ${phrase}.` : "";
  return new ActionabilityError(
    "NOT_FOUND",
    `Nothing visible matches ${formatTarget(target)}.${detail}`,
    RETRY_UNTIL_DEADLINE,
  );
}

function describeWithContext(element: Element): string {
  const [firstLine] = sampleElement(element).fingerprint.context.split("\n");
  if (!firstLine) return describeElement(element);
  return `${describeElement(element)} near "${firstLine.slice(0, MAX_CONTEXT_EXCERPT_LENGTH).toWellFormed()}"`;
}

function createAmbiguityError(
  target: Target,
  matches: Element[],
): ActionabilityError {
  const examples = matches
    .slice(0, MAX_LISTED_MATCHES)
    .map(describeWithContext)
    .join("; ");
  return new ActionabilityError(
    "AMBIGUOUS_TARGET",
    `${matches.length} visible elements match ${formatTarget(target)}: ${examples}. Use a ref, or a narrower selector.`,
  );
}

/** Returns the entry of the only element that `target` matches. With `allowHidden`, falls back to hidden matches. */
export function locateEntry(
  target: Target,
  { allowHidden = false } = {},
): RefEntry {
  const ref = parseRef(target);
  if (ref !== null) return getRefEntry(ref);
  const allMatches = findMatches(target);
  let matches = selectUsableMatches(allMatches);
  if (!matches.length && allowHidden) matches = allMatches;
  if (!matches.length) throw createNotFoundError(target, allMatches.length);
  if (matches.length > 1) throw createAmbiguityError(target, matches);
  return createEntry(matches[0]!);
}

/** Returns the only element that `target` matches, after checking that a ref is not stale. */
export function locateElement(
  target: Target,
  options?: { allowHidden: boolean },
): Element {
  return resolveEntry(locateEntry(target, options));
}
