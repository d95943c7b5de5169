// Waits for the page. Each wait invalidates the DOM caches before it resolves.
import { invalidateCaches } from "./cache";
import {
  activity,
  addMutationListener,
  removeMutationListener,
} from "./mutations";

declare const scheduler: {
  postTask(task: () => void, options: { priority: string }): Promise<void>;
};

/** Styles, layout and values change without a mutation, so a wait also polls at this interval. */
const POLL_INTERVAL_MS = 100;
/** A hidden frame never runs animation frame callbacks. */
const FRAME_TIMEOUT_MS = 100;
const SLOW_CHECK_MS = 8;
const MAX_ANIMATION_MS = 400;

/** All worlds of a document share one sequence of request ids, so a gap in it reveals a request by the page. */
let lastFrameRequestId = 0;

export function sleep(durationMs: number): Promise<void> {
  return new Promise<void>((resolve) => setTimeout(resolve, durationMs)).then(
    invalidateCaches,
  );
}

/** Resolves after the tasks that are already queued, such as a framework's render. */
export function waitForTask(): Promise<void> {
  return scheduler.postTask(invalidateCaches, { priority: "user-visible" });
}

/** Use instead of `requestAnimationFrame`, so that `waitForRender` does not attribute the request to the page. */
export function requestFrame(callback: FrameRequestCallback): void {
  lastFrameRequestId++;
  requestAnimationFrame(callback);
}

export function waitForAnimationFrame(): Promise<void> {
  return Promise.race([
    new Promise(requestFrame).then(waitForTask),
    sleep(FRAME_TIMEOUT_MS),
  ]);
}

/** Resolves after two frames, when the first of them has been painted. */
export function waitForPaint(): Promise<void> {
  return waitForAnimationFrame().then(waitForAnimationFrame);
}

/** Waits for the page's reaction to an input: one task, and one frame only if the page has requested a frame. */
export async function waitForRender(): Promise<void> {
  await waitForTask();
  const expectedRequestId = lastFrameRequestId + 1;
  lastFrameRequestId = requestAnimationFrame(() => {});
  cancelAnimationFrame(lastFrameRequestId);
  if (lastFrameRequestId > expectedRequestId) await waitForAnimationFrame();
}

/** Resolves at the next mutation, or after `POLL_INTERVAL_MS`. */
export function waitForMutation(): Promise<void> {
  return new Promise((resolve) => {
    const finishWait = () => {
      removeMutationListener(finishWait);
      clearTimeout(timer);
      invalidateCaches();
      resolve();
    };
    const timer = setTimeout(finishWait, POLL_INTERVAL_MS);
    addMutationListener(finishWait);
  });
}

/** Calls `getResult` after each mutation until it returns a defined value or `timeoutMs` has passed. */
export async function pollUntil<Result>(
  getResult: () => Result | undefined,
  timeoutMs: number,
): Promise<Result | undefined> {
  const deadline = performance.now() + timeoutMs;
  while (true) {
    const startedAt = performance.now();
    const result = getResult();
    const now = performance.now();
    if (result !== undefined || now >= deadline) return result;
    const elapsedMs = now - startedAt;
    // A slow check backs off, so that the page keeps two thirds of the main thread.
    if (elapsedMs > SLOW_CHECK_MS) await sleep(2 * elapsedMs);
    else await waitForMutation();
  }
}

/** Returns whether `predicate` became true within `timeoutMs`. */
export async function waitUntil(
  predicate: () => boolean,
  timeoutMs: number,
): Promise<boolean> {
  return (await pollUntil(() => predicate() || undefined, timeoutMs)) ?? false;
}

function hasMutatedSinceInput(): boolean {
  return activity.lastOneOffMutationAt >= activity.lastInputAt;
}

/**
 * Waits until there has been no one-off mutation for `idleMs`, which costs nothing if the last input caused none.
 * Returns false if `timeoutMs` passed first, or if recurring mutations have continued since the input.
 */
export async function waitForDomIdle(
  idleMs: number,
  timeoutMs: number,
): Promise<boolean> {
  await waitForRender();
  const deadline = performance.now() + timeoutMs;
  let requiredIdleMs = idleMs;
  while (hasMutatedSinceInput()) {
    const { lastOneOffMutationAt } = activity;
    const now = performance.now();
    const idleAt = lastOneOffMutationAt + requiredIdleMs;
    if (now >= idleAt) break;
    if (now > deadline) return false;
    await sleep(Math.ceil(idleAt - now));
    // Most pages mutate in one burst. A page that continues must stay idle for longer.
    if (activity.lastOneOffMutationAt !== lastOneOffMutationAt)
      requiredIdleMs = 3 * idleMs;
  }
  if (hasMutatedSinceInput()) {
    const completions = getRevealingAnimations().map(
      (animation) => animation.finished,
    );
    await Promise.race([
      Promise.allSettled(completions),
      sleep(MAX_ANIMATION_MS),
    ]);
  }
  return activity.lastRecurringMutationAt < activity.lastInputAt;
}

/** Returns the short running animations that may slide or fade content in. Colour transitions are excluded. */
function getRevealingAnimations(): Animation[] {
  const mayReveal = (animation: Animation) =>
    !(animation instanceof CSSTransition) ||
    /^(opacity|visibility|(max-)?height)$/.test(animation.transitionProperty);
  const isShort = (animation: Animation) =>
    Number(animation.effect?.getComputedTiming().endTime) <= MAX_ANIMATION_MS;
  return document
    .getAnimations()
    .filter(
      (animation) =>
        animation.playState === "running" &&
        mayReveal(animation) &&
        isShort(animation),
    );
}
