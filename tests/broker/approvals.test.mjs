import assert from "node:assert/strict";
import { after, test } from "node:test";
import { waitUntil, json, redirect, startApp } from "../support/index.mjs";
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

test("an irreversible control stops before the click, and one approval sends it once", async (t) => {
  const { site, agent } = await openBank(t, app, {
    "/": renderReviewPage("Send money"),
  });
  const run = await agent.run({ ...PAY, note: "Rent for May" });
  const card = await agent.waitForCard();
  assert.deepEqual(
    [run.status, run.steps[0].phase, card.stage],
    ["awaiting_approval", "prepared", "before_input"],
  );
  assert.deepEqual([card.agentNote, card.newSite], ["Rent for May", true]);
  assert.match(card.facts.headline, /42\.00/);
  await app.operator.approve(card);
  const ended = await agent.waitForEnd(run);
  assert.deepEqual(
    [ended.status, ended.steps[0].phase, site.writes.length],
    ["completed", "verified", 1],
  );
  assert.equal(
    (
      await app.operator.request("POST", `/v1/approvals/${card.id}`, {
        decision: "approve",
      })
    ).status,
    404,
  );
});

test("an irreversible control needs an expectation that is false now, and is told what worked before", async (t) => {
  const { site, agent } = await openBank(t, app, {
    "/": renderReviewPage("Send money"),
  });
  assert.equal(
    formatResult(await agent.run({ click: "#go" })),
    "failed EXPECTATION_REQUIRED",
  );
  assert.equal(
    formatResult(await agent.run({ click: "#go", expect: { text: "Review" } })),
    "failed EXPECTATION_ALREADY_TRUE",
  );
  assert.equal(site.writes.length, 0);
  assert.equal(
    formatResult(
      await runAndApprove(agent, { click: "#go" }, { waitFor: SENT.expect }),
    ),
    "completed",
  );
  await agent.runOrThrow({ goto: site.url });
  assert.deepEqual(
    (await agent.run({ click: "#go" })).suggestedExpect,
    SENT.expect,
  );
});

test("a repeat says so on its card", async (t) => {
  const { site, agent } = await openBank(t, app, {
    "/": renderReviewPage("Send money"),
  });
  await runAndApprove(agent, PAY);
  await agent.run({ goto: site.url }, PAY);
  const card = await agent.waitForCard();
  assert(card.repeats > 0);
  assert.equal(card.newSite, false);
});

test("a denial's reason reaches the agent, which cannot keep raising the same card", async (t) => {
  const { site, agent } = await openBank(t, app, {
    "/": renderReviewPage("Send money"),
  });
  for (let round = 0; round < 2; round++) {
    const run = await agent.run(PAY);
    await app.operator.deny(await agent.waitForCard(), {
      reason: "Wrong payee",
    });
    assert.match((await agent.waitForEnd(run)).reason, /Wrong payee/);
  }
  const other = await app.createAgent(t);
  assert.equal(
    formatResult(await other.run({ goto: site.url }, PAY)),
    "failed APPROVAL_DENIED",
  );
  assert.equal(site.writes.length, 0);
});

test("a total that changes under the card voids it and shows the difference", async (t) => {
  const change = createDeferredRoute();
  const page = `${renderReviewPage("Send money")}<script>fetch("/change").then(() => { sum.textContent = "420.00"; fetch("/changed") })</script>`;
  const { site, agent } = await openBank(t, app, {
    "/": page,
    "/change": change.route,
  });
  const run = await agent.run(PAY);
  change.answer();
  await site.waitForRequest("/changed");
  await app.operator.approve(await agent.waitForCard());
  const ended = await agent.waitForEnd(run);
  assert.equal(formatResult(ended), "failed APPROVAL_STALE");
  assert.match(ended.reason, /42\.00.*420\.00/s);
  assert.deepEqual([ended.inputGiven, site.writes.length], [false, 0]);
});

test("a request that contradicts the card is held again", async (t) => {
  const { site, agent } = await openBank(t, app, {
    "/": renderReviewPage(
      "Send money",
      `post("/transfers", { payee: "Spruce Joinery", amount: "990.00" })`,
    ),
  });
  const run = await agent.run(PAY);
  await app.operator.approve(await agent.waitForCard());
  const second = await agent.waitForCard();
  assert.equal(second.stage, "on_the_wire");
  await app.operator.deny(second);
  assert.deepEqual(
    [formatResult(await agent.waitForEnd(run)), site.writes.length],
    ["failed APPROVAL_DENIED", 0],
  );
});

test("different requests of one click share a card, and a second copy gets its own", async (t) => {
  const two = `Promise.all([1, 2].map((n) => post("/transfers", { payee: "Payee " + n, amount: n + "0.00" }))).then(() => show("Transfer sent"))`;
  const { site, agent } = await openBank(t, app, {
    "/": renderReviewPage("Continue", two),
    "/twice": renderReviewPage("Send money", "send(); send()"),
  });
  let run = await agent.run(PAY);
  await app.operator.approve(
    await waitUntil(async () =>
      (await agent.listCards()).find((card) => card.requests.length === 2),
    ),
  );
  assert.deepEqual(
    [formatResult(await agent.waitForEnd(run)), site.writes.length],
    ["completed", 2],
  );

  run = await agent.run({ goto: `${site.url}/twice` }, PAY);
  await app.operator.approve(await agent.waitForCard());
  await app.operator.deny(
    await waitUntil(async () =>
      (await agent.listCards()).find((card) => card.repeats),
    ),
  );
  assert.deepEqual(
    [formatResult(await agent.waitForEnd(run)), site.writes.length],
    ["completed", 3],
  );
});

test("an approved click that only opens a confirmation leaves nothing pending, and covers that confirmation", async (t) => {
  const dialog = `<dialog id="ask"><p>Send 42.00 EUR to Linden Bakery?</p><button id="yes" onclick="ask.close(); send()">Confirm</button></dialog>`;
  const { site, agent } = await openBank(t, app, {
    "/": renderReviewPage("Send money", "ask.showModal()") + dialog,
  });
  const first = await runAndApprove(agent, { ...PAY, timeout: 600 });
  assert.equal(formatResult(first), "failed EXPECTATION_NOT_MET");
  assert.match(first.reason, /sent nothing/);
  assert.deepEqual(await agent.listOutcomes(), []);
  assert.deepEqual(
    [
      formatResult(await agent.run({ click: "#yes", ...SENT })),
      site.writes.length,
    ],
    ["completed", 1],
  );
});

test("accepting a native confirm is an input that meets the gate", async (t) => {
  const { site, agent } = await openBank(t, app, {
    "/": renderReviewPage(
      "Continue",
      `confirm("Send 42.00 EUR to Linden Bakery?") && send()`,
    ),
  });
  const run = await agent.run(PAY, { dialog: { accept: true } });
  assert.deepEqual([run.status, site.writes.length], ["awaiting_approval", 0]);
  await app.operator.approve(await agent.waitForCard());
  assert.deepEqual(
    [formatResult(await agent.waitForEnd(run)), site.writes.length],
    ["completed", 1],
  );
});

test("a held write with no expectation is reported as sent, never as verified", async (t) => {
  const { agent } = await openBank(t, app, {
    "/": renderReviewPage("Continue"),
  });
  const run = await runAndApprove(agent, { click: "#go" });
  assert.deepEqual(
    [run.status, run.steps[0].phase],
    ["completed", "dispatched"],
  );
  assert.match(run.steps[0].result, /Sent, not verified.*200/);
});

test("a write that the page gives up on is withdrawn, and its control then stops before the click", async (t) => {
  const { site, agent } = await openBank(t, app, {
    "/": renderReviewPage(
      "Continue",
      "send({ signal: AbortSignal.timeout(1500) })",
    ),
  });
  assert.equal(
    formatResult(await agent.waitForEnd(await agent.run(PAY))),
    "failed WRITE_WITHDRAWN",
  );
  assert.deepEqual([await agent.listCards(), site.writes.length], [[], 0]);
  const run = await agent.run(PAY);
  assert.equal((await agent.waitForCard()).stage, "before_input");
  await app.operator.approve(await agent.waitForCard());
  assert.deepEqual(
    [formatResult(await agent.waitForEnd(run)), site.writes.length],
    ["completed", 1],
  );
});

test("a card is withdrawn when the site signs the user out", async (t) => {
  const out = createDeferredRoute();
  const page = `${renderReviewPage("Continue", "send({ keepalive: true })")}<script>fetch("/out").then(() => (location = "/login"))</script>`;
  const { site, agent } = await openBank(t, app, {
    "/": page,
    "/out": out.route,
    "/login": "<h1>Sign in</h1>",
  });
  const run = await agent.run(PAY);
  out.answer();
  assert.equal((await agent.waitForEnd(run)).status, "failed");
  assert.deepEqual([await agent.listCards(), site.writes.length], [[], 0]);
});

test("a page is stale once another tab has changed the site, until it is reloaded", async (t) => {
  const lamp = `<h1>Lamp</h1><form method="post" action="/cart/add"><button>Add to cart</button></form>`;
  const { site, agent } = await openBank(t, app, {
    "/": renderReviewPage("Send money"),
    "/lamp": lamp,
    "POST /cart/add": redirect("/lamp"),
  });
  await agent.runOrThrow(
    { tab: { open: `${site.url}/lamp` } },
    { click: "button" },
    { tab: { select: 0 } },
  );
  assert.equal(formatResult(await agent.run(PAY)), "failed STALE_PAGE");
  assert.equal(
    formatResult(await runAndApprove(agent, { history: "reload" }, PAY)),
    "completed",
  );
});

test("a script that only reads leaves the page trusted, and one with side effects does not", async (t) => {
  const { site, agent } = await openBank(t, app, {
    "/": renderReviewPage("Send money"),
  });
  assert.equal(
    (
      await agent.runOrThrow({
        eval: "document.querySelector('#sum').textContent",
      })
    ).steps[0].result,
    "42.00",
  );
  await app.operator.deny((await agent.run(PAY), await agent.waitForCard()));
  await waitUntil(
    async () =>
      (await agent.api.get(`/v1/sessions/${agent.session}`)).state === "idle",
  );
  await agent.runOrThrow({
    eval: "document.querySelector('#sum').textContent = '1.00'",
  });
  assert.equal(formatResult(await agent.run(PAY)), "failed STALE_PAGE");
  await agent.run({ eval: "send()" });
  const card = await agent.waitForCard();
  assert.deepEqual(
    [card.script, card.facts.summary, card.requests.length, site.writes.length],
    ["send()", [], 1, 0],
  );
});

test("background traffic is held quietly, is not blamed on a click, and is named when a step stalls", async (t) => {
  const page = `${renderReviewPage("Details", "show('Open')")}<script>let n = 0;
    setInterval(() => { post("/k/3", { n }).catch(() => {}); if (++n === 4) fetch("/chattering") }, 50)</script>`;
  const { site, agent } = await openBank(t, app, { "/": page });
  await site.waitForRequest("/chattering");
  await agent.runOrThrow({ click: "#go", expect: { text: "Open" } });
  assert.match(
    (await agent.run({ waitFor: { text: "Never" }, timeout: 200 })).reason,
    /held quietly.*\/k\//,
  );
  assert.deepEqual([await agent.listCards(), site.writes.length], [[], 0]);
});

test("a rule taught from a card covers that kind of request, but never an irreversible control", async (t) => {
  const save = `post("/k/3", { colour: "red" }).then(() => show("Transfer sent"))`;
  const { site, agent } = await openBank(t, app, {
    "/": renderReviewPage("Continue", save),
    "/pay": renderReviewPage("Send money", save),
    "POST /k/3": json({}),
  });
  const run = await agent.run(PAY);
  await app.operator.approve(await agent.waitForCard(), { remember: "allow" });
  await agent.waitForEnd(run);
  await agent.runOrThrow({ goto: site.url }, PAY);
  assert.equal(
    (await agent.run({ goto: `${site.url}/pay` }, PAY)).status,
    "awaiting_approval",
  );
  assert.deepEqual(
    [
      site.listRequests("POST /k/3").length,
      site.listRequests(TRANSFERS).length,
    ],
    [2, 0],
  );
});

test("the redirect to a receipt after an approved form raises no second card", async (t) => {
  const { site, agent } = await openBank(t, app, {
    "/": `<h1>Review</h1><p>Total 42.00 EUR</p><form method="post" action="/orders"><button id="go">Place order</button></form>`,
    "POST /orders": redirect(
      "/orders/17/payment/done?key=9f8e7d6c5b4a39281706",
    ),
    "/orders/17/payment/done": "<h1>Transfer sent</h1>",
  });
  assert.deepEqual(
    [formatResult(await runAndApprove(agent, PAY)), site.writes.length],
    ["completed", 1],
  );
});
