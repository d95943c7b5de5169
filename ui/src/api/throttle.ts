interface ThrottleOptions {
  /** The minimum time between the end of one run and the start of the next, given how long the first took. */
  getCooldownMs: (durationMs: number) => number;
  /** The minimum time between a `schedule` call and the run that it starts. */
  delayMs?: number;
}

/** Runs `task`, which must not reject, one run at a time. All `schedule` calls during a run cause one trailing run. */
export function createThrottle(
  task: () => Promise<unknown>,
  { getCooldownMs, delayMs = 0 }: ThrottleOptions,
) {
  let state: "idle" | "scheduled" | "running" | "rerunRequested" | "cancelled" =
    "idle";
  let cooldownEndTime = 0;
  let timer: ReturnType<typeof setTimeout> | undefined;

  async function runTask() {
    state = "running";
    const startTime = performance.now();
    await task();
    finishRun(performance.now() - startTime);
  }

  function finishRun(durationMs: number) {
    cooldownEndTime = performance.now() + getCooldownMs(durationMs);
    if (state === "rerunRequested") scheduleRun();
    else if (state === "running") state = "idle";
  }

  function scheduleRun() {
    state = "scheduled";
    const waitMs = Math.max(delayMs, cooldownEndTime - performance.now());
    if (waitMs > 0) timer = setTimeout(() => void runTask(), waitMs);
    else void runTask();
  }

  return {
    schedule: () => {
      if (state === "idle") scheduleRun();
      else if (state === "running") state = "rerunRequested";
    },
    cancel: () => {
      state = "cancelled";
      clearTimeout(timer);
    },
  };
}
