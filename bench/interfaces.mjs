// One job through each interface of one app, at its usual size and at ten times that.
import assert from "node:assert/strict";
import { playwrightChromium } from "../tests/scripts/support.mjs";
import {
  computeMedian,
  range,
  readMemoryMegabytes,
  resetPeakMemory,
} from "./measure.mjs";

export const GROWTH_FACTOR = 10;
/** "No faster than the job", with room for noise. */
const MAX_GROWTH = 12;
/** A route that serves ten times its usual size may well be slow. */
const WAKE = { off: ["slow_transition"] };

/** Functions that run a plan to its end, each in a session of its own, and return the reply's text. `system` is from `holdpoint.start`. */
export async function createPlanRunners(scope, { app, call }) {
  const httpAgent = await app.createAgent(scope);
  const cliAgent = await app.createAgent(scope);
  return {
    async HTTP(steps) {
      let run = await httpAgent.runPlan({ steps, wake: WAKE });
      if (run.status === "awaiting_approval")
        run = await httpAgent.waitForEnd(run);
      assert.equal(run.status, "completed", run.reason);
      return JSON.stringify(run);
    },
    async MCP(steps) {
      const text = await call("browser_run_plan", { steps, wake: WAKE });
      assert.match(text, /completed/);
      return text;
    },
    async "the command line"(steps) {
      const { status, stdout, stderr } = await app.runCli(
        ["run", "-", "--session", cliAgent.session],
        { input: JSON.stringify({ steps, wake: WAKE }) },
      );
      assert.equal(status, 0, stdout + stderr);
      return stdout;
    },
  };
}

export async function openCdpPage(scope, app) {
  const { cdpUrl } = await app.api.post("/v1/sessions", { cdp: true });
  const browser = await playwrightChromium.connectOverCDP(cdpUrl);
  scope.after(() => browser.close());
  return browser.contexts()[0].newPage();
}

/** A runner of the plans that have only `goto`, and `click` with a text to expect. */
export const createScriptRunner = (page) => async (steps) => {
  for (const { goto, click, expect } of steps) {
    if (goto) await page.goto(goto);
    if (click) await page.click(click);
    if (expect) await page.getByText(expect.text).waitFor();
  }
};

/** A row that compares `values` at the usual size and at ten times that. */
export const createGrowthRow = (
  description,
  usualSize,
  values,
  unit = "ms",
) => ({
  description,
  unit,
  value: values[1],
  base: { description: `${usualSize}`, value: values[0] },
  times: MAX_GROWTH,
});

/**
 * Yields a row for each of `runners`, and one for the peak memory of `app`. `sample(run, size)` does the job once and
 * returns its time. `describe(size)` names the job.
 */
export async function* measureGrowth({
  app,
  rounds,
  runners,
  usualSize,
  describe,
  sample,
}) {
  const names = Object.keys(runners);
  const times = names.map(() => []);
  const peaks = [];
  for (const run of Object.values(runners)) await sample(run, usualSize);
  resetPeakMemory(app.process.pid);
  for (const size of [usualSize, GROWTH_FACTOR * usualSize]) {
    for (const [index, name] of names.entries()) {
      const samples = [];
      for (const _ of range(rounds))
        samples.push(await sample(runners[name], size));
      times[index].push(computeMedian(samples));
    }
    peaks.push(readMemoryMegabytes(app.process.pid, "VmHWM"));
  }
  const job = describe(GROWTH_FACTOR * usualSize);
  for (const [index, name] of names.entries())
    yield createGrowthRow(`${job}, through ${name}`, usualSize, times[index]);
  yield createGrowthRow(
    "The app's peak memory in that",
    usualSize,
    peaks,
    "MB",
  );
}
