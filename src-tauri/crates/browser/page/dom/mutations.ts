// Observes DOM mutations from the first driver call on, and separates one-off mutations from recurring ones.
import { normalizeText } from "../text/normalize";
import { addShadowRootListener, getAllShadowRoots } from "./shadow-roots";

/** A node that mutates in more consecutive batches than this is a clock or an animation. */
const RECURRING_BATCH_COUNT = 5;
/** A longer gap between two mutations of a node resets its count. */
const MAX_RECURRING_GAP_MS = 1500;
const MAX_RECORDS_PER_BATCH = 200;
const MAX_BATCH_TIMESTAMPS = 1000;
const MAX_TICKER_NODES = 20;

type MutationListener = (records: MutationRecord[]) => void;

const streaks = new WeakMap<
  Node,
  { batchCount: number; lastMutatedAt: number }
>();
/** `Date.now()` of each recent batch. */
const batchTimestamps: number[] = [];
/** Nodes whose text keeps changing. */
const tickerNodes = new Set<Node>();
const listeners = new Set<MutationListener>();
let observer: MutationObserver | undefined;

/** The times are values of `performance.now()`. */
const mutableActivity = {
  batchCount: 0,
  lastOneOffMutationAt: -Infinity,
  lastRecurringMutationAt: -Infinity,
  lastInputAt: -Infinity,
};
export const activity: Readonly<typeof mutableActivity> = mutableActivity;

/** Call just before the agent gives input, so that later mutations count as the page's reaction to it. */
export function recordInputTime(): void {
  mutableActivity.lastInputAt = performance.now();
}

export function addMutationListener(listener: MutationListener): void {
  listeners.add(listener);
}

export function removeMutationListener(listener: MutationListener): void {
  listeners.delete(listener);
}

function recordMutation({ target, type }: MutationRecord, now: number): void {
  const streak = streaks.get(target);
  let batchCount = 1;
  if (streak && now - streak.lastMutatedAt <= MAX_RECURRING_GAP_MS) {
    const isNewBatch = streak.lastMutatedAt < now;
    batchCount = isNewBatch ? streak.batchCount + 1 : streak.batchCount;
  }
  streaks.set(target, { batchCount, lastMutatedAt: now });
  if (batchCount <= RECURRING_BATCH_COUNT) {
    mutableActivity.lastOneOffMutationAt = now;
    return;
  }
  mutableActivity.lastRecurringMutationAt = now;
  if (type !== "attributes") tickerNodes.add(target);
  if (tickerNodes.size > MAX_TICKER_NODES)
    tickerNodes.delete(tickerNodes.values().next().value!);
}

function handleBatch(records: MutationRecord[]): void {
  if (!records.length) return;
  const now = performance.now();
  mutableActivity.batchCount++;
  batchTimestamps.push(Date.now());
  if (batchTimestamps.length > MAX_BATCH_TIMESTAMPS)
    batchTimestamps.splice(0, MAX_BATCH_TIMESTAMPS / 2);
  for (const record of records.slice(0, MAX_RECORDS_PER_BATCH))
    recordMutation(record, now);
  for (const listener of listeners) listener(records);
}

function observeRoot(root: Node): void {
  observer!.observe(root, {
    subtree: true,
    childList: true,
    attributes: true,
    characterData: true,
  });
}

/** The first call starts the observer. Each later call processes its pending records. */
export function observeMutations(): void {
  if (observer) {
    handleBatch(observer.takeRecords());
    return;
  }
  observer = new MutationObserver(handleBatch);
  for (const root of [document, ...getAllShadowRoots()]) observeRoot(root);
  addShadowRootListener(observeRoot);
}

/** Returns the current text of each counter or ticker that is still running. */
export function getTickerTexts(): string[] {
  const isRunning = (node: Node) =>
    performance.now() - streaks.get(node)!.lastMutatedAt < MAX_RECURRING_GAP_MS;
  const isLeaf = (node: Node) =>
    !(node instanceof Element && node.firstElementChild);
  return [...tickerNodes]
    .filter((node) => isRunning(node) && isLeaf(node))
    .map((node) => normalizeText(node.textContent ?? ""))
    .filter(Boolean);
}

/** Returns a sentence about the mutations since `observedAt`, a value of `Date.now()`, or null if there were none. */
export function describeMutationsSince(observedAt: number): string | null {
  const timestamps = batchTimestamps.filter(
    (timestamp) => timestamp >= observedAt,
  );
  if (!timestamps.length) return null;
  const delay = `${((timestamps[0]! - observedAt) / 1000).toFixed(1)} s after it was observed`;
  return timestamps.length === 1
    ? `The page changed once, ${delay}.`
    : `The page changed ${timestamps.length} times, first ${delay}.`;
}
