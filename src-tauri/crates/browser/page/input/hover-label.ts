// Tells a label that changes under the pointer from one that has become stale: only the first changes back.
import type { Point } from "../bindings";
import { invalidateCaches } from "../dom/cache";
import { getBounds } from "../dom/geometry";
import { waitUntil } from "../dom/waiting";
import { findChanges } from "../fingerprint/compare";
import { type Sample, sampleElement } from "../fingerprint/sample";
import { isUnchanged } from "../refs/registry";
import { getInputTarget, resolveHandle } from "./handles";

/** The values of `Change.field` that describe a control's own label. */
const LABEL_FIELDS = new Set(["name", "face", "title"]);
/** Long enough for a transition to end. */
const REVERT_TIMEOUT_MS = 1000;
/** A label that a timer changes does not stay for this long. */
const STABLE_DURATION_MS = 250;
/** In CSS pixels. */
const EXIT_DISTANCE = 2;

function differsOnlyInLabel(previous: Sample, current: Sample): boolean {
  const changes = findChanges(previous, current, "hover-effects");
  return (
    changes.length > 0 && changes.every(({ field }) => LABEL_FIELDS.has(field))
  );
}

/** If only the label of `handle` has changed since the pointer arrived, records that and returns a point beside it. */
export function recordHoverLabel(handle: number): Point | null {
  invalidateCaches();
  const target = getInputTarget(handle);
  const { element, sample } = target.entry;
  if (!element.isConnected) return null;
  const current = sampleElement(element, sample);
  if (!differsOnlyInLabel(sample, current)) return null;
  target.hoverSample = current;
  const { x, y, width, height } = getBounds(element);
  return {
    x: x >= EXIT_DISTANCE ? x - EXIT_DISTANCE : x + width + EXIT_DISTANCE,
    y: y + height / 2,
  };
}

/** Call after the pointer has left. Throws unless the observed label comes back, and forgets the hover label unless it stays. */
export async function confirmHoverLabel(handle: number): Promise<void> {
  const target = getInputTarget(handle);
  const { hoverSample } = target;
  target.hoverSample = undefined;
  const hasObservedLabel = () => isUnchanged(target.entry);
  const hasReverted = await waitUntil(hasObservedLabel, REVERT_TIMEOUT_MS);
  if (!hasReverted) resolveHandle(handle);
  else if (!(await waitUntil(() => !hasObservedLabel(), STABLE_DURATION_MS)))
    target.hoverSample = hoverSample;
}
