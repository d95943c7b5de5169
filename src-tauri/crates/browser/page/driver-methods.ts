// The methods that the driver calls in each frame.
import type { DriverMethods } from "./bindings";
import { getDocumentBounds, getElementBounds } from "./capture/bounds";
import { startRegionReports } from "./capture/region-reports";
import { getRegions, listOffscreenFrames, readFields } from "./capture/regions";
import {
  computeFrameTransform,
  findFrameOwner,
  getFrameOwner,
  registerFrameOwner,
} from "./dom/frames";
import { registerShadowRoot } from "./dom/shadow-roots";
import { isVisible } from "./dom/visibility";
import {
  sleep,
  waitForAnimationFrame,
  waitForDomIdle,
  waitForMutation,
  waitForPaint,
  waitForRender,
  waitForTask,
} from "./dom/waiting";
import { recordExpectedFocus } from "./forms/focus";
import { readFrameContext } from "./input-context/input-context";
import { readFigureLines, readPricedLines } from "./input-context/summary";
import { mapFramePoint } from "./input/actionability";
import { resolveClientTarget } from "./input/client-input";
import {
  blurEditedField,
  checkFileCount,
  clearFileInput,
  maskField,
  prepareFill,
  readBackField,
  reportBlurredField,
} from "./input/fill";
import { disarmGuard, restrictKeysTo } from "./input/guard";
import { retainElement } from "./input/handles";
import { armKeyGuard, finishKeyInput, hasFocus } from "./input/keyboard";
import { confirmHoverLabel, recordHoverLabel } from "./input/hover-label";
import {
  armPointerGuard,
  finishDragPress,
  finishPointerInput,
  waitForCheckedState,
  waitForDismissal,
} from "./input/pointer";
import { readInputContext, resolveTarget } from "./input/resolve-target";
import {
  revealText,
  scrollElementBy,
  scrollForward,
  scrollToTop,
  waitForMoreContent,
} from "./input/scroll";
import {
  getListState,
  resolveOption,
  selectNativeOptions,
} from "./input/select";
import { listIndicators } from "./observe/indicators";
import { buildOutline, hasChangedSinceOutline } from "./observe/outline";
import { evaluateProbe, waitForProbeChange } from "./observe/probe";
import { listStorageNames, readElement } from "./observe/read";
import { readStatements } from "./observe/statements";
import { acceptEditEffects, endAgentEdit } from "./refs/edit-tracking";
import { countMatches } from "./refs/locate";
import { clearRefs } from "./refs/registry";
import { listVisibleElements } from "./refs/snapshots";

/** Limits how often the driver polls a page that mutates constantly. */
const MIN_DOM_CHANGE_WAIT_MS = 10;

/** Ends a step: waits for the DOM to be idle, and attributes the changes until then to the step's input. */
async function waitForInputEffects(
  idleMs: number,
  timeoutMs: number,
): Promise<boolean> {
  const isIdle = await waitForDomIdle(idleMs, timeoutMs);
  acceptEditEffects();
  endAgentEdit();
  recordExpectedFocus();
  return isIdle;
}

export const driverMethods: DriverMethods = {
  // Input
  resolveTarget: (intent) =>
    intent.isFromClient ? resolveClientTarget(intent) : resolveTarget(intent),
  readInputContext,
  retainElement,
  armPointerGuard,
  finishPointerInput,
  recordHoverLabel,
  confirmHoverLabel,
  finishDragPress,
  waitForCheckedState,
  waitForDismissal,
  hasFocus,
  armKeyGuard,
  finishKeyInput,
  blockKeys: () => restrictKeysTo(null),
  disarmGuard,
  prepareFill,
  readBackField,
  blurEditedField,
  reportBlurredField,
  maskField,
  checkFileCount,
  clearFileInput,
  selectNativeOptions,
  getListState,
  resolveOption,

  // Scrolling
  scrollElementBy,
  scrollForward,
  scrollToTop,
  waitForMoreContent,
  revealText,
  getScrollOffset: () => ({ x: scrollX, y: scrollY }),

  // Frames and shadow roots
  registerShadowRoot,
  registerFrameOwner,
  filterVisibleFrames: (frameIds) =>
    frameIds.filter((frameId) => {
      const owner = findFrameOwner(frameId);
      return owner && isVisible(owner);
    }),
  listOffscreenFrames,
  getFrameTransform: (frameId) => computeFrameTransform(getFrameOwner(frameId)),
  mapFramePoint,
  readFrameContext,
  readStatements,
  readPricedLines: () => readPricedLines(document.body),
  readFigureLines,

  // Observation
  buildOutline,
  hasChangedSinceOutline,
  listVisibleElements,
  clearRefs,
  listIndicators,
  countMatches,
  evaluateProbe,
  waitForProbeChange,
  readElement,
  listStorageNames,

  // Screenshots
  getElementBounds,
  getDocumentBounds,
  getRegions,
  readFields,
  startRegionReports: (allText, isNavigating) =>
    startRegionReports({ allText, isNavigating }),

  // Waiting
  waitForTask,
  waitForRender,
  waitForAnimationFrame,
  waitForPaint,
  waitForDomChange: () => sleep(MIN_DOM_CHANGE_WAIT_MS).then(waitForMutation),
  waitForDomIdle: waitForInputEffects,
};
