import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
  waitUntil,
  json,
  redirect,
  startApp,
  startSite,
} from "../support/index.mjs";
import {
  runAndApprove,
  openBank,
  createDeferredRoute,
  PAY,
  formatResult,
  renderReviewPage,
  SENT,
  TRANSFERS,
} from "./bank.mjs";

const app = await startApp({ after });
const SHORT_TIMEOUT = { ...PAY, timeout: 600 };
const UNKNOWN = "outcome_unknown OUTCOME_UNKNOWN";

test("a late result is unknown, blocks input, and is verified without a second click", async (t) => {
  const reply = createDeferredRoute();
  const { site, agent } = await openBank(t, app, {
    "/": renderReviewPage("Send money"),
    [TRANSFERS]: reply.route,
  });
  const run = await runAndApprove(agent, SHORT_TIMEOUT, { goto: site.url });
  assert.deepEqual(
    [formatResult(run), run.inputGiven, run.steps[0].phase],
    [UNKNOWN, true, "dispatched"],
  );
  for (const step of [
    PAY,
    { goto: site.url },
    { eval: "show('Transfer sent')" },
    { press: "Enter" },
  ]) {
    assert.equal(formatResult(await agent.run(step)), "failed OUTCOME_PENDING");
  }
  assert.equal((await agent.verify(100)).status, "outcome_unknown");
  assert.equal(
    (await app.api.request("POST", `/v1/runs/${run.id}/resume`, {})).body.code,
    "OUTCOME_PENDING",
  );

  reply.answer();
  const verified = await agent.verify(30_000);
  assert.deepEqual(
    [verified.status, verified.method],
    ["completed", "original_expectation_without_reclick"],
  );
  const amended = await app.api.get(`/v1/runs/${run.id}`);
  assert.deepEqual(
    [amended.status, ...amended.steps.map((step) => step.phase)],
    ["outcome_unknown", "verified", "not_started"],
  );
  await app.api.post(`/v1/runs/${run.id}/resume`);
  assert.deepEqual(
    [formatResult(await agent.waitForEnd(run)), site.writes.length],
    ["completed", 1],
  );
});

test("a confirmation that came and went still counts", async (t) => {
  const reply = createDeferredRoute();
  const flash = `send().then(() => setTimeout(() => (show(""), fetch("/gone")), 700))`;
  const { site, agent } = await openBank(t, app, {
    "/": renderReviewPage("Send money", flash),
    [TRANSFERS]: reply.route,
  });
  await runAndApprove(agent, SHORT_TIMEOUT);
  reply.answer();
  await site.waitForRequest("/gone");
  assert.equal((await agent.verify(100)).status, "completed");
});

for (const [name, route] of Object.entries({
  "no answer": () => undefined,
  "a 500": json({}, 500),
  "a 402": json({}, 402),
  "a 200 with an error in its body": json({ error: "insufficient funds" }),
  "a 200 that is cut short": (_, response) =>
    void response
      .writeHead(200, { "content-type": "text/plain", "content-length": 90 })
      .write("Tr", () => response.destroy()),
  "a redirect to the sign-in page": redirect("/login", 302),
  "a redirect to a page that answers 500": redirect("/receipt"),
})) {
  test(`optimistic success is not believed after ${name}`, async (t) => {
    const page = renderReviewPage(
      "Send money",
      `show("Transfer sent"); post("/transfers", { payee: "Linden Bakery", amount: "42.00" })`,
    );
    const { agent } = await openBank(t, app, {
      "/": page,
      "/login": "Sign in",
      "/receipt": json({}, 500),
      [TRANSFERS]: route,
    });
    assert.equal(
      formatResult(await runAndApprove(agent, SHORT_TIMEOUT)),
      UNKNOWN,
    );
    assert.equal((await agent.verify(100)).status, "outcome_unknown");
  });
}

for (const mode of ["follow", "manual"]) {
  test(`a script's submit that is redirected to its receipt completes, with redirect: ${mode}`, async (t) => {
    const page = renderReviewPage(
      "Send money",
      `send({ redirect: "${mode}" }).then(() => show("Transfer sent"))`,
    );
    const routes = {
      "/": page,
      [TRANSFERS]: redirect("/latest"),
      "/latest": redirect("/receipt", 307),
      "/receipt": json({ id: 7 }),
    };
    const { site, agent } = await openBank(t, app, routes);
    assert.equal(formatResult(await runAndApprove(agent, PAY)), "completed");
    assert.equal(site.writes.length, 1);
  });
}

test("a declared rejection ends the step only with the server's own answer", async (t) => {
  const step = { ...PAY, rejected: { text: "Declined" } };
  const declined = await openBank(t, app, {
    "/": renderReviewPage("Send money"),
    [TRANSFERS]: json({}, 402),
  });
  assert.deepEqual(
    [
      formatResult(await runAndApprove(declined.agent, step)),
      await declined.agent.listOutcomes(),
    ],
    ["failed REJECTED", []],
  );
  const broken = await openBank(t, app, {
    "/": renderReviewPage("Send money"),
    [TRANSFERS]: json({}, 502),
  });
  assert.equal(formatResult(await runAndApprove(broken.agent, step)), UNKNOWN);
});

test("a pending outcome blocks its site in every session, leaves reading possible, and ends by the operator's word", async (t) => {
  const { site, agent } = await openBank(t, app, {
    "/": renderReviewPage("Send money"),
    "/bland": renderReviewPage("Continue"),
    [TRANSFERS]: () => undefined,
  });
  await runAndApprove(agent, SHORT_TIMEOUT);
  await agent.runOrThrow({ tab: { open: site.url } }, { tab: { close: 0 } });
  const other = await app.createAgent(t);
  assert.equal(
    formatResult(await other.run({ goto: site.url }, PAY)),
    "failed OUTCOME_PENDING",
  );
  assert.equal(
    formatResult(await other.run({ goto: `${site.url}/bland` }, PAY)),
    "failed OUTCOME_PENDING",
  );
  const [outcome] = await agent.listOutcomes();
  assert.deepEqual([outcome.watched, site.writes.length], [false, 1]);
  await app.operator.settle(outcome, "did_not_happen");
  assert.equal(
    (await other.run({ goto: site.url }, PAY)).status,
    "awaiting_approval",
  );
});

test("of two sessions that hold cards for one transfer, only one can send it", async (t) => {
  const { site, agent } = await openBank(t, app, {
    "/": renderReviewPage("Continue"),
    [TRANSFERS]: () => undefined,
  });
  const other = await app.createAgent(t);
  await agent.run({ ...PAY, timeout: 30_000 });
  const second = await other.run({ goto: site.url }, PAY);
  await app.operator.approve(await agent.waitForCard());
  await site.waitForRequest(TRANSFERS);
  await app.operator.request(
    "POST",
    `/v1/approvals/${(await other.waitForCard()).id}`,
    { decision: "approve" },
  );
  assert.deepEqual(
    [formatResult(await other.waitForEnd(second)), site.writes.length],
    ["failed OUTCOME_PENDING", 1],
  );
  await agent.close();
  assert.equal((await agent.listOutcomes()).length, 1);
});

test("a harmless write with no answer blocks only its repeat, and navigating clears it", async (t) => {
  const page = renderReviewPage(
    "Add to cart",
    `post("/cart/add", { sku: "7", quantity: 1 }).then(() => show("Added"))`,
  );
  const { site, agent } = await openBank(t, app, {
    "/": page,
    "POST /cart/add": () => undefined,
  });
  const add = { click: "#go", expect: { text: "Added" }, timeout: 600 };
  assert.deepEqual(
    [formatResult(await agent.run(add)), await agent.listOutcomes()],
    [UNKNOWN, []],
  );
  assert.equal(formatResult(await agent.run(add)), "failed OUTCOME_PENDING");
  site.routes["POST /cart/add"] = json({});
  await agent.runOrThrow({ goto: site.url }, { ...add, timeout: 30_000 });
});

test("a challenge after the approved click is shown as waiting, and the outcome stays watched", async (t) => {
  const push = createDeferredRoute();
  const handler = `post("/transfers", { payee: "Linden Bakery", amount: "42.00" })
    .then(() => (show("Approve this payment in your banking app on your phone"), fetch("/push"))).then(() => show("Transfer sent"))`;
  const { agent } = await openBank(t, app, {
    "/": renderReviewPage("Send money", handler),
    "/push": push.route,
  });
  assert.equal(
    formatResult(await runAndApprove(agent, SHORT_TIMEOUT)),
    UNKNOWN,
  );
  await waitUntil(async () => (await agent.listOutcomes())[0].challenge);
  push.answer();
  assert.equal((await agent.verify(30_000)).status, "completed");
});

test("a run with no session keeps the one it was given while its outcome is pending", async (t) => {
  const reply = createDeferredRoute();
  const site = await startSite(t, {
    "/": renderReviewPage("Send money"),
    [TRANSFERS]: reply.route,
  });
  const run = await app.api.post("/v1/run", {
    steps: [{ goto: site.url }, SHORT_TIMEOUT],
    waitMs: 60_000,
  });
  await app.operator.approve(await app.operator.waitForCard());
  await app.operator.waitForOutcome();
  reply.answer();
  assert.equal(
    (
      await app.api.post(`/v1/sessions/${run.session}/verify`, {
        timeout: 30_000,
      })
    ).status,
    "completed",
  );
  await waitUntil(
    async () =>
      (await app.api.request("GET", `/v1/sessions/${run.session}`)).status ===
      404,
  );
});

test("after a crash what was dispatched is in the queue, open cards are gone, and a keyed run does not start again", async (t) => {
  const own = await startApp(t);
  const { site, agent } = await openBank(t, own, {
    "/": renderReviewPage("Send money"),
    [TRANSFERS]: () => undefined,
  });
  const waiting = await openBank(t, own, { "/": renderReviewPage("Continue") });
  await waiting.agent.run(PAY);
  const startRun = () =>
    own.api.request(
      "POST",
      "/v1/run",
      { session: agent.session, steps: [PAY], waitMs: 1 },
      { "idempotency-key": "k1" },
    );
  const { body: run } = await startRun();
  await own.operator.approve(await agent.waitForCard());
  await site.waitForRequest(TRANSFERS);
  await own.stop("SIGKILL");
  await own.start();

  const [outcome, ...others] = await own.operator.listOutcomes();
  assert.deepEqual(
    [
      outcome.expectation,
      outcome.requests.length,
      others,
      await own.operator.listCards(),
    ],
    [SENT.expect, 1, [], []],
  );
  const { body: again } = await startRun();
  assert.deepEqual([again.id, again.status], [run.id, "outcome_unknown"]);
  assert.deepEqual([site.writes.length, waiting.site.writes.length], [1, 0]);
});
