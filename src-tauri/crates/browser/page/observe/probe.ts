// Evaluates the probes behind a plan's expectations.
import { hasVisibleHitArea } from "../aria/hit-areas";
import {
  getCheckedState,
  getExpandedState,
  isDisabled,
  isSelected,
} from "../aria/states";
import type { ElementState, Probe } from "../bindings";
import { getAllRoots } from "../dom/shadow-roots";
import { getFocusedElement } from "../dom/traversal";
import { pollUntil } from "../dom/waiting";
import { ActionabilityError } from "../errors";
import { findMatches } from "../refs/locate";
import { normalizeText } from "../text/normalize";
import { containsVisibleText } from "../text/reader";

/** These receive only visible elements. */
const STATE_PREDICATES: Record<ElementState, (element: Element) => boolean> = {
  visible: () => true,
  hidden: () => false,
  enabled: (element) => !isDisabled(element),
  disabled: isDisabled,
  checked: (element) => getCheckedState(element) === true,
  unchecked: (element) => getCheckedState(element) === false,
  expanded: (element) => getExpandedState(element) === true,
  collapsed: (element) => getExpandedState(element) === false,
  selected: isSelected,
  pressed: (element) => element.getAttribute("aria-pressed") === "true",
  focused: (element) => element === getFocusedElement(),
};

function findLongestWord(text: string): string {
  return text
    .split(" ")
    .reduce((longest, word) => (word.length > longest.length ? word : longest));
}

function markupContainsWord(
  root: Document | ShadowRoot,
  lowercaseWord: string,
): boolean {
  const text =
    (root instanceof Document ? root.documentElement : root).textContent ?? "";
  if (text.toLowerCase().replaceAll("\u00ad", "").includes(lowercaseWord))
    return true;
  return [...root.querySelectorAll("input[value]")].some((input) =>
    input.getAttribute("value")!.toLowerCase().includes(lowercaseWord),
  );
}

export function isTextVisible(text: string): boolean {
  if (!document.documentElement) return false;
  const expected = normalizeText(text);
  // Searching the markup is much faster than reading styles, and rules out most texts.
  const word = findLongestWord(expected.toLowerCase());
  return (
    getAllRoots().some((root) => markupContainsWord(root, word)) &&
    containsVisibleText(document.documentElement, expected)
  );
}

/** Returns one value for each visible match, up to two: whether it is in the state that `probe` names. */
export function evaluateProbe(probe: Probe): boolean[] {
  if (probe.text !== undefined) return isTextVisible(probe.text) ? [true] : [];
  try {
    return findMatches(probe.target)
      .values()
      .filter(hasVisibleHitArea)
      .take(probe.state ? 2 : 1)
      .map((element) => STATE_PREDICATES[probe.state ?? "visible"](element))
      .toArray();
  } catch (error) {
    // A stale ref has no matches.
    if (error instanceof ActionabilityError && error.code !== "INVALID_PLAN")
      return [];
    throw error;
  }
}

/** Returns the result of `probe` as soon as it differs from `previousResult`, or `previousResult` after `timeoutMs`. */
export async function waitForProbeChange(
  probe: Probe,
  previousResult: boolean[],
  timeoutMs: number,
): Promise<boolean[]> {
  const getChangedResult = () => {
    const result = evaluateProbe(probe);
    return result.join() === previousResult.join() ? undefined : result;
  };
  return (await pollUntil(getChangedResult, timeoutMs)) ?? previousResult;
}
