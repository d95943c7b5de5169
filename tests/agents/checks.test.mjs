import assert from "node:assert/strict";
import { after, test } from "node:test";
import { json, startApp, startSite } from "../support/index.mjs";

const app = await startApp({ after });
const site = await startSite(
  { after },
  {
    "/report": `<h1>March</h1><p class="note">Draft</p><p hidden id="unseen">Hidden</p>
      <button onclick="setTimeout(() => (document.querySelector('.note').outerHTML = '<b>Final</b>'), 300)">Refresh</button>
      <script>fetch("/api/rows"); fetch("/api/totals")</script>`,
    "/api/rows": json({ rows: [{ id: 1 }], more: false }),
    "/api/totals": json({}, 503),
  },
);
const agent = await app.createAgent({ after });
const openReport = () =>
  agent.runPlan({
    steps: [{ goto: `${site.url}/report` }],
    wake: { off: ["failed_request"] },
  });

test("each check holds when it should, and otherwise names itself and what was seen", async () => {
  await openReport();
  for (const [holds, fails, seen] of [
    [{ urlIncludes: "/report" }, { urlIncludes: "/other" }, "/report"],
    [{ urlExcludes: "/login" }, { urlExcludes: "/report" }, "the address is"],
    [
      { selectorExists: "h1" },
      { selectorExists: "#unseen" },
      "no match is visible",
    ],
    [{ selectorMissing: "#unseen" }, { selectorMissing: ".note" }, "Draft"],
    [{ textVisible: "March" }, { textVisible: "Hidden" }, "not visible"],
    [{ textMissing: "Hidden" }, { textMissing: "Draft" }, "is visible"],
    [
      { noHttpErrors: "/api/rows" },
      { noHttpErrors: "/api/" },
      "/api/totals answered 503",
    ],
    [
      { response: { url: "/totals", status: 503 } },
      { response: { url: "/totals" } },
      "answered 503",
    ],
    [
      { response: { url: "/rows", json: { rows: [{ id: "number" }] } } },
      { response: { url: "/rows", json: { more: true } } },
      "body.more is false",
    ],
    [
      { response: { url: "/rows" } },
      { response: { url: "/never" } },
      "no such request",
    ],
  ]) {
    await agent.runOrThrow({ check: [holds] });
    const run = await agent.run({ check: [holds, fails], onFail: ["abort"] });
    assert.deepEqual(
      [run.code, run.screenshots],
      ["CHECK_FAILED", []],
      JSON.stringify(fails),
    );
    assert.ok(
      run.reason.includes(Object.keys(fails)[0]) && run.reason.includes(seen),
      run.reason,
    );
  }
});

test("by default a failed check takes a screenshot and stops the plan", async () => {
  await openReport();
  const run = await agent.run(
    { check: [{ textVisible: "April" }] },
    { click: "button" },
  );
  assert.deepEqual(
    [run.status, run.failedStep, run.inputGiven, run.screenshots.length],
    ["failed", 0, false, 1],
  );
  assert.equal(run.steps[1].phase, "not_started");
});

test("without abort the plan goes on, and says that the check failed", async () => {
  await openReport();
  const run = await agent.runOrThrow(
    { check: [{ textVisible: "April" }], onFail: ["screenshot"] },
    { read: { name: "month", selector: "h1" } },
  );
  assert.deepEqual([run.values.month, run.screenshots.length], ["March", 1]);
  assert.match(run.notices.join(), /April/);
});

test("a check with a timeout waits for something to come or go", async () => {
  await openReport();
  await agent.runOrThrow(
    { click: "button" },
    {
      check: [
        { selectorMissing: ".note", timeout: 30_000 },
        { selectorExists: "b", timeout: 30_000 },
      ],
    },
  );
});
