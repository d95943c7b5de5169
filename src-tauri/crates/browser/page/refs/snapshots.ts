// Element snapshots for the operator's window and the journal.
import { getHitAreas } from "../aria/hit-areas";
import type { ElementSnapshot } from "../bindings";
import { isInViewport } from "../dom/geometry";
import { queryAll } from "../dom/traversal";
import { isVisible } from "../dom/visibility";
import { createSnapshot, sampleElement } from "../fingerprint/sample";
import {
  findRef,
  getAllEntries,
  getEntriesWithRoleAndName,
  getObservationNumber,
  type RefEntry,
} from "./registry";

const MAX_SIMILAR_ELEMENTS = 8;
const MAX_VISIBLE_CONTROLS = 200;
const MAX_VISIBLE_REFS = 400;

export function captureSnapshot(element: Element): ElementSnapshot {
  return createSnapshot(sampleElement(element), findRef(element));
}

/** Lists the other elements of the last observation that have the role and name of `entry`. */
export function listSimilarElements(entry: RefEntry): ElementSnapshot[] {
  return getEntriesWithRoleAndName(entry.sample)
    .slice(0, MAX_SIMILAR_ELEMENTS + 1)
    .filter(({ element }) => element !== entry.element && element.isConnected)
    .slice(0, MAX_SIMILAR_ELEMENTS)
    .map(({ element }) => captureSnapshot(element));
}

function listVisibleControls(): ElementSnapshot[] {
  return queryAll("a[href], button, input, select, textarea, [role=button]")
    .filter((control) => isInViewport(control) && isVisible(control))
    .slice(0, MAX_VISIBLE_CONTROLS)
    .map((control) => createSnapshot(sampleElement(control), null));
}

/** Lists the refs of the last observation that are in the viewport, with their current bounds. */
export function listVisibleElements(): ElementSnapshot[] {
  const observationNumber = getObservationNumber();
  // A plan that uses only selectors never observes, so its page has controls but no refs.
  if (observationNumber === 0) return listVisibleControls();
  return getAllEntries()
    .filter(
      (entry) =>
        entry.lastObservation === observationNumber &&
        getHitAreas(entry.element).some(isInViewport),
    )
    .slice(0, MAX_VISIBLE_REFS)
    .map(({ element, sample, ref }) => ({
      ...createSnapshot(sample, ref),
      bounds: sampleElement(element, sample).bounds,
    }));
}
