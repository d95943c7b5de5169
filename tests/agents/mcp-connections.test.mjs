// What one MCP connection can reach, and what ends when it cancels a call or disconnects.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { waitUntil, json, startApp, startSite } from "../support/index.mjs";
import {
  createBankRoutes,
  createGatedRoute,
  startMcpAgent,
} from "./support.mjs";

const app = await startApp({ after });
const SEND = { target: "button", expect: { text: "Transfer sent" } };

async function connectAgent(t, routes) {
  const [site, agent] = [
    await startSite(t, routes),
    await startMcpAgent(t, app.clientEnv),
  ];
  await agent.runOrThrow("navigate", { url: site.url });
  return { site, ...agent };
}

/** Starts a call, and returns a function that cancels it. */
function startCall(agent, tool, parameters, options) {
  const controller = new AbortController();
  agent
    .call(tool, parameters, { signal: controller.signal, ...options })
    .catch(() => {});
  return () => controller.abort();
}

async function assertStopped(runId) {
  const run = await waitUntil(async () => {
    const current = await app.api.get(`/v1/runs/${runId}`);
    return current.endedAt && current;
  }, `run ${runId} to end`);
  assert.equal(run.code, "STOPPED");
}

test("no tool accepts another connection's session or run", async (t) => {
  const [owner, other] = [
    await connectAgent(t, createBankRoutes()),
    await connectAgent(t, { "/": "<h1>Other</h1>" }),
  ];
  await owner.call("click", { ...SEND, waitMs: 0 });
  const card = await app.operator.waitForCard();
  for (const { name } of (await other.client.listTools()).tools) {
    for (const parameters of [
      { session: card.session },
      { run: card.step.run },
    ]) {
      const { failed, text } = await other.call(
        name.replace("browser_", ""),
        parameters,
      );
      assert.ok(failed && text.includes("INVALID_"), `${name}: ${text}`);
    }
  }
  const steps = [{ read: { name: "heading", selector: "h1" } }];
  for (const parameters of [
    { steps, session: card.session },
    { steps: { steps, session: card.session } },
  ]) {
    assert.match(
      (await other.call("run_plan", parameters)).text,
      /INVALID_[^]*(session|steps)/,
    );
  }
  for (const [tool, parameters] of [
    ["run_plan", { steps }],
    ["tabs", { action: "list" }],
    ["network_requests", { all: true, static: true }],
    ...["snapshot", "await_run", "resume_run", "save_plan", "close"].map(
      (name) => [name],
    ),
  ]) {
    const { text } = await other.call(tool, parameters);
    assert.ok(
      !text.includes(owner.site.url) &&
        !/Transfer|awaiting_approval/.test(text),
      `${tool}: ${text}`,
    );
  }
  await app.operator.approve(card);
  assert.match(await owner.runOrThrow("await_run"), /^Status: completed/);
  assert.equal(owner.site.writes.length, 1);
});

test("a connection cannot verify another's outcome", async (t) => {
  const answer = createGatedRoute(json({ ok: true }));
  const [owner, other] = [
    await connectAgent(t, createBankRoutes(answer)),
    await connectAgent(t, { "/": "<h1>Other</h1>" }),
  ];
  const click = owner.call("click", { ...SEND, timeout: 1000 });
  await app.operator.approve(await app.operator.waitForCard());
  assert.match((await click).text, /outcome_unknown/);
  answer.open();
  assert.match((await other.call("verify_outcome")).text, /no pending outcome/);
  assert.match(
    await owner.runOrThrow("verify_outcome", { timeout: 30_000 }),
    /^Status: completed/,
  );
});

test("cancelling a call closes its card, and leaves the session usable", async (t) => {
  const agent = await connectAgent(t, createBankRoutes());
  const cancelCall = startCall(agent, "click", SEND);
  const card = await app.operator.waitForCard();
  cancelCall();
  assert.match(
    await agent.runOrThrow("hover", { target: "h1" }),
    /^Status: completed/,
  );
  await assertStopped(card.step.run);
  await assert.rejects(app.operator.approve(card));
  assert.deepEqual(
    [await app.operator.listCards(), agent.site.writes],
    [[], []],
  );
});

test("cancelling browser_await_run stops the run, and cancelling a queued call does not", async (t) => {
  const agent = await connectAgent(t, createBankRoutes());
  await agent.call("click", { ...SEND, waitMs: 0 });
  const card = await app.operator.waitForCard();
  const progress = Promise.withResolvers();
  const cancelWait = startCall(
    agent,
    "await_run",
    {},
    { onprogress: progress.resolve },
  );
  await progress.promise;
  startCall(agent, "hover", { target: "h1" })();
  await agent.runOrThrow("snapshot");
  assert.equal((await app.operator.listCards()).length, 1);
  cancelWait();
  await assertStopped(card.step.run);
  assert.deepEqual(
    [await app.operator.listCards(), agent.site.writes],
    [[], []],
  );
});

for (const [cause, interruptCall] of Object.entries({
  "a cancellation": (_, cancelCall) => cancelCall(),
  "a closed standard input": (agent) => agent.client.close(),
  "a killed server": (agent) =>
    process.kill(agent.client.transport.pid, "SIGKILL"),
})) {
  test(`${cause} stops a running plan`, async (t) => {
    const agent = await connectAgent(t, {
      "/": "<h1>Start</h1>",
      "/waiting": "<h1>Waiting</h1>",
    });
    const steps = [
      { goto: `${agent.site.url}/waiting` },
      { waitFor: { text: "Never" }, timeout: 300_000 },
    ];
    const cancelCall = startCall(agent, "run_plan", { steps });
    await agent.site.waitForRequest("/waiting");
    const [{ id }] = await waitUntil(async () => {
      const runs = await app.api.get("/v1/runs?status=running");
      return runs.length > 0 && runs;
    });
    await interruptCall(agent, cancelCall);
    await assertStopped(id);
  });
}

test("a cancellation revokes an approval that the page has not used yet", async (t) => {
  const trigger = createGatedRoute(json({}));
  const agent = await connectAgent(t, {
    "/": `<h1>Transfer</h1><p>Pay $40.00 to Ines</p><button onclick="send()">Send money</button>
      <script>const send = () => fetch("/ready").then(() => fetch("/transfers", { method: "POST", body: '{"to":"Ines","amount":40}' }))
        .finally(() => fetch("/finished"))</script>`,
    "/ready": trigger,
  });
  const cancelCall = startCall(agent, "click", { ...SEND, timeout: 60_000 });
  await app.operator.approve(await app.operator.waitForCard());
  await agent.site.waitForRequest("/ready");
  cancelCall();
  await agent.call("wait_for", { time: 0 });
  trigger.open();
  const isHeld = async () =>
    (await app.operator.listCards()).length +
      (await app.operator.get("/v1/quiet")).length >
    0;
  await waitUntil(
    async () => agent.site.listRequests("/finished").length > 0 || isHeld(),
    "the transfer to be held or refused",
  );
  assert.deepEqual(agent.site.writes, []);
});
