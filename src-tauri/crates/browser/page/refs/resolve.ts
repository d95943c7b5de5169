// Resolves a ref entry to the element that currently matches its sample.
import { hasHitArea } from "../aria/hit-areas";
import { getName } from "../aria/names";
import { getRole } from "../aria/roles";
import { queryAll } from "../dom/traversal";
import {
  getDefaultTolerance,
  hasMoved,
  isEquivalentSample,
} from "../fingerprint/compare";
import { type Sample, sampleElement } from "../fingerprint/sample";
import { isSamePageUrl } from "../fingerprint/urls";
import {
  getAllEntries,
  getRoleAndNameKey,
  invalidateSamples,
  isUnchanged,
  type RefEntry,
} from "./registry";
import { createNavigationError, createStaleElementError } from "./stale-errors";

type Candidate = { element: Element; sample: Sample };

/** Returns the element of `entry` or its re-rendered replacement. Throws if there is neither, or if the URL has changed. */
export function resolveEntry(entry: RefEntry): Element {
  if (!isSamePageUrl(entry.sample.fingerprint.frame, location.href))
    throw createNavigationError(entry);
  const element = isUnchanged(entry) ? entry.element : findReplacement(entry);
  if (element) return element;
  invalidateSamples();
  throw createStaleElementError(entry);
}

function removeDigits(text: string): string {
  return text.replace(/\d+/g, "");
}

/** Finds the other rendered elements that match the sample of `entry`. One at another position must match strictly. */
function findCandidates(entry: RefEntry): Candidate[] {
  const { role, name } = entry.sample.fingerprint;
  const nameWithoutDigits = removeDigits(name);
  const candidates: Candidate[] = [];
  for (const element of queryAll(CSS.escape(entry.element.localName))) {
    if (
      element === entry.element ||
      getRole(element) !== role ||
      removeDigits(getName(element)) !== nameWithoutDigits
    )
      continue;
    const sample = sampleElement(element);
    const tolerance = hasMoved(entry.sample, sample)
      ? "strict"
      : getDefaultTolerance(element, entry.sample);
    if (
      isEquivalentSample(entry.sample, sample, tolerance) &&
      hasHitArea(element)
    )
      candidates.push({ element, sample });
  }
  return candidates;
}

/** Counts the refs, including `entry`, that were observed together with it and differ from it only in position. */
function countEquivalentEntries(entry: RefEntry): number {
  const key = getRoleAndNameKey(entry.sample);
  return getAllEntries().filter(
    (other) =>
      other.firstObservation <= entry.lastObservation &&
      other.lastObservation >= entry.firstObservation &&
      getRoleAndNameKey(other.sample) === key &&
      isEquivalentSample(entry.sample, other.sample, "strict"),
  ).length;
}

/** A re-render creates new elements, or reuses the old ones for other rows. */
function findReplacement(entry: RefEntry): Element | undefined {
  let candidates = findCandidates(entry);
  // Only the position distinguishes equivalent elements, and only while their number is unchanged.
  const equivalentCount = countEquivalentEntries(entry);
  if (candidates.length !== Math.max(equivalentCount, 1)) return undefined;
  if (equivalentCount > 1)
    candidates = candidates.filter(
      ({ sample }) => !hasMoved(entry.sample, sample),
    );
  if (candidates.length !== 1) return undefined;
  const replacement = candidates[0]!;
  // With no context or destination, an element at another position is a different element.
  const { context, destination } = entry.sample.fingerprint;
  const requiresSamePosition =
    !context && !destination && entry.element.isConnected;
  return requiresSamePosition && hasMoved(entry.sample, replacement.sample)
    ? undefined
    : replacement.element;
}
