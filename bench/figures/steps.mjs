// Each kind of step through each interface, and the command line's own cost.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { startSite, createTempDirectory } from "../../tests/support/index.mjs";
import { startWindow } from "../../tests/window/window.mjs";
import { counter } from "../markup.mjs";
import { measureInterleaved, measureMedian, time } from "../measure.mjs";
import { holdpoint } from "../systems.mjs";

const page = `${counter}
  <select id="size" aria-label="Size"><option>Small</option><option>Large</option></select>
  <input type="checkbox" id="gift" aria-label="Gift"><input type="file" id="file"><p id="from" draggable="true">From</p><p id="to">To</p>
  <button id="ask" onclick="prompt('Nickname?')">Rename</button>
  <button id="open" onclick="tips.showModal()">Tips</button>
  <dialog id="tips">Some tips <button onclick="tips.close()">Close</button></dialog>
  <p style="margin-top: 3000px">Small print</p>`;

/** For each kind, the step that is timed, after any that prepare the page. */
const listStepKinds = (url, file) => ({
  goto: [{ goto: `${url}/?again` }],
  reload: [{ history: "reload" }],
  click: [{ click: "#more" }],
  "click with an expectation": [
    { click: "#more", expect: { text: "Count 1" } },
  ],
  doubleClick: [{ doubleClick: "#more" }],
  rightClick: [{ rightClick: "#more" }],
  clickWith: [{ clickWith: { selector: "#more", modifiers: ["Shift"] } }],
  clickAt: [{ clickAt: { x: 30, y: 40 } }],
  hover: [{ hover: "#more" }],
  drag: [{ drag: { from: "#from", to: "#to" } }],
  scroll: [{ scroll: { y: 400 } }],
  fill: [{ fill: { selector: "#name", value: "Robin" } }],
  select: [{ select: { selector: "#size", value: "Large" } }],
  setChecked: [{ setChecked: { selector: "#gift", checked: true } }],
  upload: [{ upload: { selector: "#file", files: [file] } }],
  press: [{ click: "#name" }, { press: "a" }],
  dialog: [{ click: "#ask" }, { dialog: { accept: false } }],
  dismiss: [{ click: "#open" }, { dismiss: true }],
  waitFor: [{ waitFor: "#more" }],
  find: [{ find: { text: "Small print" } }],
  resize: [
    { resize: { width: 1000, height: 700 } },
    { resize: { width: 1280, height: 720 } },
  ],
  screenshot: [{ screenshot: "page" }],
  check: [{ check: [{ selectorExists: "#more" }] }],
  read: [{ read: { name: "count", selector: "#shown" } }],
  eval: [{ eval: "document.title" }],
  "tab close": [{ tab: { open: url } }, { tab: { close: 1 } }],
});

/** An agent in an app that allows uploads from `directory`. */
async function createAgent(app, scope, directory) {
  await app.operator.call("PUT", "/v1/policy", {
    ...(await app.operator.get("/v1/policy")),
    uploadFolders: [directory],
  });
  return app.createAgent(scope);
}

export async function* measureSteps({ scope, rounds }) {
  const site = await startSite(scope, { "/": page });
  const directory = createTempDirectory();
  writeFileSync(join(directory, "note.txt"), "A note");
  const { app, call } = await holdpoint.start(scope);
  const [agent, watched] = [
    await createAgent(app, scope, directory),
    await createAgent(await startWindow(scope), scope, directory),
  ];
  const runCli = async (plan, ...options) =>
    assert.equal(
      (
        await app.runCli(["run", "-", ...options], {
          input: JSON.stringify(plan),
        })
      ).status,
      0,
    );
  const interfaces = {
    HTTP: (plan) => agent.runOrThrow(...plan),
    MCP: async (plan) =>
      assert.match(
        await call("browser_run_plan", { steps: plan }),
        /completed/,
      ),
    "command line": (plan) => runCli(plan, "--session", agent.session),
    "watched in the window": (plan) => watched.runOrThrow(...plan),
  };

  const timesByKind = {};
  for (const [kind, plan] of Object.entries(
    listStepKinds(site.url, join(directory, "note.txt")),
  )) {
    const times = {};
    for (const [name, send] of Object.entries(interfaces)) {
      times[name] = await measureMedian(rounds, async () => {
        await send([{ goto: site.url }, ...plan.slice(0, -1)]);
        return time(() => send(plan.slice(-1)));
      });
    }
    timesByKind[kind] = times;
    const { HTTP: value, ...others } = times;
    yield { description: `Step over HTTP: ${kind}`, unit: "ms", value, others };
  }

  const overheads = Object.values(timesByKind).map(
    (times) => times["command line"] - times.HTTP,
  );
  yield {
    description:
      "A command-line step, beyond the same step over HTTP (median of all kinds)",
    unit: "ms",
    value: overheads.toSorted((first, second) => first - second)[
      overheads.length >> 1
    ],
    under: 15,
  };
  // One click varies by more than the goal's margin, so this takes more samples than the rows above.
  const [watchedClick, unwatchedClick] = await measureInterleaved(
    rounds * 8,
    [watched, agent],
    async (clicker) => {
      await clicker.runOrThrow({ goto: site.url });
      return { ms: await time(() => clicker.runOrThrow({ click: "#more" })) };
    },
  );
  yield {
    description: "A click in a watched tab",
    unit: "ms",
    value: watchedClick.ms,
    base: { description: "unwatched", value: unwatchedClick.ms },
    times: 1.3,
  };

  const plan = { steps: [{ goto: site.url }, { click: "#more" }] };
  const base = {
    description: "over HTTP",
    value: await measureMedian(rounds, () =>
      time(() => app.api.post("/v1/run", plan)),
    ),
  };
  yield {
    description: "`holdpoint run`: a fresh session and two steps",
    unit: "ms",
    value: await measureMedian(rounds, () => time(() => runCli(plan))),
    base,
  };
}
