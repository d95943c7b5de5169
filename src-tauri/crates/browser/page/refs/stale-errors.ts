// Builds the errors for an element that no longer matches its sample.
import { describeElement } from "../aria/names";
import { findActivatedControl, getRole } from "../aria/roles";
import type { Change, StaleElementReport } from "../bindings";
import { describeMutationsSince } from "../dom/mutations";
import { getElementAtPoint, isWithin } from "../dom/traversal";
import { ActionabilityError } from "../errors";
import { findChanges, hasMoved } from "../fingerprint/compare";
import {
  createSnapshot,
  type Sample,
  sampleElement,
} from "../fingerprint/sample";
import type { RefEntry } from "./registry";
import { captureSnapshot } from "./snapshots";

/** A framework may remove an element shortly before it inserts the replacement. */
const RERENDER_TIMEOUT_MS = 400;

/** Finds the control that a click at the centre of the sampled bounds would now activate. */
function findControlAtOldPosition({ bounds }: Sample): Element | null {
  const hit = getElementAtPoint({
    x: bounds.x + bounds.width / 2,
    y: bounds.y + bounds.height / 2,
  });
  return hit && hit !== document.body && hit !== document.documentElement
    ? findActivatedControl(hit)
    : null;
}

function formatPosition({ fingerprint: { position } }: Sample): string {
  return `${Math.round(position.x)}, ${Math.round(position.y)}`;
}

function createStaleReport(
  { element, sample, ref }: RefEntry,
  summary: string,
  changes: Change[],
): StaleElementReport {
  const currentSample = element.isConnected
    ? sampleElement(element, sample)
    : null;
  const allChanges = [...changes];
  if (currentSample && hasMoved(sample, currentSample)) {
    allChanges.push({
      field: "position",
      before: formatPosition(sample),
      after: formatPosition(currentSample),
    });
  }
  const mutations: string[] = [];
  const mutationSummary = describeMutationsSince(sample.timestamp);
  if (mutationSummary) mutations.push(mutationSummary);
  const occupant = findControlAtOldPosition(sample);
  if (occupant && !isWithin(occupant, element))
    mutations.push(`${describeElement(occupant)} is now where it was.`);
  return {
    summary,
    changes: allChanges,
    observed: createSnapshot(sample, ref),
    observedAt: sample.timestamp,
    current: currentSample && createSnapshot(currentSample, ref),
    blindHit: occupant && captureSnapshot(occupant),
    meanwhile: mutations,
    // Rust adds the screenshots.
    pictureThen: null,
    pictureNow: null,
  };
}

export function createNavigationError(entry: RefEntry): ActionabilityError {
  const before = entry.sample.fingerprint.frame;
  const after = location.href;
  const summary = `The address changed from ${before} to ${after} since the page was observed.`;
  const report = createStaleReport(entry, summary, [
    { field: "url", before, after },
  ]);
  return new ActionabilityError(
    "UNEXPECTED_NAVIGATION",
    `${summary} Observe the page again.`,
    0,
    report,
  );
}

/** Returns the element of `entry` or, if that is detached, a control with its role at its old position. */
function findComparableElement({ element, sample }: RefEntry): Element | null {
  if (element.isConnected) return element;
  const occupant = findControlAtOldPosition(sample);
  return occupant && getRole(occupant) === sample.fingerprint.role
    ? occupant
    : null;
}

function describeChanges(changes: Change[]): string {
  return changes
    .map(
      ({ field, before, after }) =>
        `its ${field} changed from "${before}" to "${after}"`,
    )
    .join(", and ");
}

export function createStaleElementError(entry: RefEntry): ActionabilityError {
  const { sample } = entry;
  const comparableElement = findComparableElement(entry);
  const changes = comparableElement
    ? findChanges(sample, sampleElement(comparableElement, sample), "strict")
    : [];
  const isDetached = !entry.element.isConnected;
  let cause = describeChanges(changes);
  if (isDetached) {
    const detail = cause ? ` (in what is there now, ${cause})` : "";
    cause = `it is gone, and no single element takes its place${detail}`;
  }
  const { role, name } = sample.fingerprint;
  const elapsedSeconds = ((Date.now() - sample.timestamp) / 1000).toFixed(1);
  const summary = `${entry.ref ?? "The target"} was the ${role} "${name}"; ${elapsedSeconds} s later ${cause}.`;
  return new ActionabilityError(
    "STALE_ELEMENT",
    `${summary} Observe the page again.`,
    isDetached ? RERENDER_TIMEOUT_MS : 0,
    createStaleReport(entry, summary, changes),
  );
}
