// Chromium delivers no command to a page while its navigation is held, but still delivers the page's events.
// So from the start of a navigation, or of an input that may cause one, the page pushes its regions when they change.
import { REGIONS_BINDING_NAME } from "../bindings";
import { invalidateCaches } from "../dom/cache";
import { addMutationListener, observeMutations } from "../dom/mutations";
import { requestFrame } from "../dom/waiting";
import { serializeJson } from "../json";
import { getRegions } from "./regions";

/** The CDP binding exists only in this isolated world. An empty payload withdraws the last report. */
const isolatedGlobal = globalThis as unknown as Record<
  typeof REGIONS_BINDING_NAME,
  (payload: string) => void
>;

/** A navigation that commits sooner than this is never scanned. */
const FIRST_REPORT_DELAY_MS = 15;
const REPORTING_DURATION_MS = 5000;
/** Layout can change with no event. */
const POLL_INTERVAL_MS = 250;

let reporting:
  { allText: boolean; isNavigating: boolean; expiresAt: number } | undefined;
let lastPayload = "";
let timer: ReturnType<typeof setTimeout> | undefined;
let isFrameRequested = false;

function pushPayload(payload: string): void {
  if (payload !== lastPayload) isolatedGlobal[REGIONS_BINDING_NAME](payload);
  lastPayload = payload;
}

function pushReport(): void {
  if (!reporting) return;
  clearTimeout(timer);
  timer = reporting.isNavigating
    ? setTimeout(pushReport, POLL_INTERVAL_MS)
    : setTimeout(stopRegionReports, reporting.expiresAt - performance.now());
  invalidateCaches();
  pushPayload(
    serializeJson(
      getRegions({ wholeDocument: false, allText: reporting.allText }),
    ),
  );
}

/** An animation frame callback runs before the paint, so the report precedes the pixels that it describes. */
function scheduleReport(): void {
  if (!reporting || !lastPayload || isFrameRequested) return;
  isFrameRequested = true;
  requestFrame(() => {
    isFrameRequested = false;
    pushReport();
  });
}

function stopRegionReports(): void {
  clearTimeout(timer);
  reporting = undefined;
  pushPayload("");
}

/** Starts or extends the reports. An option that is true stays true until they stop. */
export function startRegionReports(options: {
  allText: boolean;
  isNavigating: boolean;
}): void {
  observeMutations();
  reporting = {
    allText: options.allText || !!reporting?.allText,
    isNavigating: options.isNavigating || !!reporting?.isNavigating,
    expiresAt: performance.now() + REPORTING_DURATION_MS,
  };
  clearTimeout(timer);
  timer = setTimeout(pushReport, FIRST_REPORT_DELAY_MS);
}

/** Call on each driver command: one that arrives after the expiry proves that no navigation is held. */
export function stopExpiredRegionReports(): void {
  if (reporting && performance.now() > reporting.expiresAt) stopRegionReports();
}

export function installRegionReportListeners(): void {
  navigation.addEventListener("navigate", (event) => {
    if (!event.destination.sameDocument)
      startRegionReports({ allText: false, isNavigating: true });
  });
  addMutationListener(scheduleReport);
  for (const type of ["scroll", "resize", "input"])
    addEventListener(type, scheduleReport, { capture: true, passive: true });
}
