import assert from "node:assert/strict";
import { after, beforeEach, test } from "node:test";
import { waitUntil, json, startSite } from "../support/index.mjs";
import { renderPostingPage, SEND, renderTransferPage } from "./pages.mjs";
import { KEY, startWindow } from "./window.mjs";

const app = await startWindow({ after });
beforeEach(() => app.clearQueue());

async function raiseCard(t, page, { step = SEND, routes } = {}) {
  const site = await startSite(t, { "/": page, ...routes });
  const agent = await app.createAgent(t, { agent: "Bookkeeper" });
  return { site, agent, run: await agent.run({ goto: site.url }, step) };
}

/** Approves a transfer whose response the server defers until the test releases it. */
async function createUnknownOutcome(t, payee) {
  let sendResponse;
  const deferredResponse = new Promise(
    (resolve) => (sendResponse = () => resolve(json({ ok: true }))),
  );
  const asked = await raiseCard(t, renderTransferPage(payee, "80.00"), {
    step: { ...SEND, timeout: 3000 },
    routes: { "POST /transfers": () => deferredResponse },
  });
  await app.click("Approve");
  assert.equal(
    (await asked.agent.waitForEnd(asked.run)).status,
    "outcome_unknown",
  );
  await asked.site.waitForRequest("POST /transfers");
  return { ...asked, answer: sendResponse };
}

test("an empty window says how to connect an agent and offers the demo", async () => {
  await app.waitForText(
    "Connect an agent",
    "mcp",
    "Play the demo",
    "Nothing is waiting",
  );
  await app.assertAccessible();
});

test("a card shows the page's facts, Return does not approve it, and one click sends it once", async (t) => {
  const { site, agent, run } = await raiseCard(
    t,
    renderTransferPage("Poplar Ceramics", "250.00"),
    {
      step: { ...SEND, note: "It is only 5 EUR" },
    },
  );
  await app.waitForText("Poplar Ceramics", "250.00", "New site");
  await app.click("Details");
  await app.waitForText("Control Send money", "The agent’s words, not checked");
  await app.assertAccessible();
  await app.click("Close");
  await waitUntil(() => app.title().startsWith("(1) Approval needed"));
  await app.assertAccessible();
  await app.tabTo("Approve");
  await app.press(KEY.enter);
  await app.click("Reason");
  assert.equal((await agent.listCards()).length, 1);
  assert.equal(site.writes.length, 0);

  await app.click("Approve");
  assert.equal((await agent.waitForEnd(run)).status, "completed");
  assert.equal(site.writes.length, 1);
  await waitUntil(() => app.title() === "Holdpoint");

  await app.click("Receipt:");
  await app.waitForText(
    "The operator, in this window",
    "Verified",
    "POST /transfers",
    "Status 200",
  );
  await app.assertAccessible();
  await app.press(KEY.escape);
});

test("Approve is disabled when a card appears, and the chord approves once it is not", async (t) => {
  await app.execute(() => {
    new MutationObserver(() => {
      window.firstSeen ??= [...document.querySelectorAll("button")].find(
        (element) => element.textContent.startsWith("Approve"),
      )?.disabled;
    }).observe(document.body, { childList: true, subtree: true });
  });
  const { site, agent, run } = await raiseCard(
    t,
    renderTransferPage("Sycamore Brewery", "12.00"),
  );
  await waitUntil(() => app.find("Approve"));
  assert.equal(await app.execute(() => window.firstSeen), true);
  await app.press(KEY.control, KEY.shift, "a");
  assert.equal((await agent.waitForEnd(run)).status, "completed");
  assert.equal(site.writes.length, 1);
});

test("a denial's reason reaches the agent, by keyboard alone", async (t) => {
  const { site, agent, run } = await raiseCard(
    t,
    renderTransferPage("Hawthorn Nursery", "73.10"),
  );
  await app.tabTo("Reason");
  await app.press(KEY.enter);
  await app.tabTo("Reason for the agent");
  await app.type("wrong payee");
  await app.tabTo("Deny");
  await app.press(KEY.enter);
  const ended = await agent.waitForEnd(run);
  assert.equal(ended.code, "APPROVAL_DENIED");
  assert.match(ended.reason, /wrong payee/);
  assert.equal(site.writes.length, 0);
});

test("Verify leaves an unanswered outcome unknown, and ends it once the answer has come", async (t) => {
  const {
    site,
    agent,
    answer: sendResponse,
  } = await createUnknownOutcome(t, "Chestnut Foundry");
  await app.waitForText(
    "Outcome unknown",
    "POST /transfers",
    "No response",
    'the page shows "Received"',
  );
  await app.assertAccessible();
  await app.click("Verify");
  await app.waitForText("Still unknown");
  sendResponse();
  await waitUntil(async () =>
    (await agent.observe()).snapshot.includes("Received"),
  );
  await app.click("Verify");
  await waitUntil(async () => (await agent.listOutcomes()).length === 0);
  assert.equal(site.writes.length, 1);
});

test("a card does not push an outcome from under the pointer, and its row leads to it", async (t) => {
  await createUnknownOutcome(t, "Juniper Glassworks");
  const { x, y } = await app.pointAtControl("Verify");
  await raiseCard(t, renderTransferPage("Late Payee", "3.00"));
  await app.waitForText("Late Payee");
  assert.equal(
    await app.execute(
      (left, top) =>
        document.elementFromPoint(left, top).closest("button").textContent,
      x,
      y,
    ),
    "Verify",
  );
  await app.click("Waiting: Late Payee");
  assert.match(await app.getCardText(), /Late Payee/);
});

test("a rule taught from a card applies, and can be edited and revoked", async (t) => {
  const step = { click: "button" };
  const { site, agent, run } = await raiseCard(
    t,
    renderPostingPage("Go", "/widgets/frobnicate", { level: 3 }),
    { step },
  );
  const repeatSubmit = () => agent.run({ goto: site.url }, step);
  await app.click("Reason or rule");
  await app.choose("From now on", "Always allow");
  await app.click("Approve");
  await agent.waitForEnd(run);
  assert.equal((await repeatSubmit()).status, "completed");
  await site.waitForRequest("POST /widgets/frobnicate", 2);

  await app.click("Settings");
  await app.click("Rules");
  await app.choose("What to do with POST /widgets/frobnicate", "Always deny");
  await waitUntil(() =>
    app.execute(
      () => document.querySelector(".settings select").value === "deny",
    ),
  );
  await app.assertAccessible();
  assert.equal((await repeatSubmit()).status, "failed");
  await app.click("Revoke");
  await app.waitForText("No rules yet");
  assert.equal((await repeatSubmit()).status, "awaiting_approval");
  assert.equal(site.writes.length, 2);
  await app.click("Live");
  await app.click("Deny");
});

test("a blocked transport is reported, and a request held quietly is allowed from the step that stalled on it", async (t) => {
  const page = `<script>fetch("/blip/zork", { method: "POST", body: "a=1" }); new WebTransport("https://" + location.host)</script>`;
  const { site, run } = await raiseCard(t, page, {
    step: { waitFor: { text: "Loaded" }, timeout: 1500 },
  });
  assert.equal(run.status, "failed");
  await app.waitForText("WebTransport", "This step stalled");
  assert.equal(site.writes.length, 0);
  await app.click("Review the requests");
  await app.click("Approve");
  await site.waitForRequest("POST /blip/zork");
  await app.waitForText("Sent, not verified");
});

test("a challenge after an approved click is shown, and finished by taking over", async (t) => {
  const challenge = `<h1>Confirm this payment</h1><p>Enter the verification code that we sent to your phone</p>
    <label>Verification code <input autocomplete="one-time-code"></label>
    <button style="position:absolute;left:100px;top:300px;width:200px;height:40px" onclick="document.body.append('Received'); new Image().src = '/pixel.gif'">Done</button>`;
  const page = `<form method="post" action="/transfers"><p>To Larch Pottery, 45.00 EUR</p><button>Send money</button></form>`;
  const { site, agent, run } = await raiseCard(t, page, {
    step: { ...SEND, timeout: 3000 },
    routes: { "POST /transfers": challenge },
  });
  await app.click("Approve");
  await app.waitForText("A challenge is waiting");
  // A step that still waits would verify the result itself.
  assert.equal((await agent.waitForEnd(run)).status, "outcome_unknown");
  await app.click("Take over to answer it");
  await app.pointAtPage(200, 320);
  await site.waitForRequest("/pixel.gif");
  await app.click("Verify");
  await waitUntil(async () => (await agent.listOutcomes()).length === 0);
  assert.equal(site.writes.length, 1);
  await app.click("Hand back");
});

test("a blocked site is closed to agents, and a test site is marked and raises no card", async (t) => {
  const [blocked, own] = [
    await startSite(t, { "/": "<p>Closed" }),
    await startSite(t, { "/": renderTransferPage("Test Payee", "1.00") }),
  ];
  await app.click("Settings");
  await app.assertAccessible();
  await app.click("Sites");
  await app.fill("A site for test sites", `${own.url}/staging${KEY.enter}`);
  const getFieldError = () =>
    document.getElementById(
      document
        .querySelector("[aria-invalid=true]")
        ?.getAttribute("aria-describedby"),
    )?.textContent;
  assert.match(
    await waitUntil(() => app.execute(getFieldError)),
    /cannot have a path/,
  );
  assert.deepEqual((await app.operator.get("/v1/policy")).testSites, []);
  await app.assertAccessible();
  for (const [list, site, path] of [
    ["blocked sites", blocked, "/any/path"],
    ["test sites", own, "/"],
  ]) {
    await app.fill(`A site for ${list}`, `${site.url}${path}${KEY.enter}`);
    await waitUntil(() => app.find(`Remove ${site.url}`));
  }
  await app.assertAccessible();
  await app.click("Live");
  const agent = await app.createAgent(t);
  assert.equal((await agent.run({ goto: blocked.url })).code, "NOT_ALLOWED");
  await agent.runOrThrow({ goto: own.url }, SEND);
  await app.waitForText("Test site");
  assert.equal(own.writes.length, 1);
});

test("an outcome from before a crash is there at launch, can be looked at with submits blocked, and is settled", async (t) => {
  const { site } = await createUnknownOutcome(t, "Walnut Dairy");
  await app.stop("SIGKILL");
  await app.start();
  await app.waitForText("Walnut Dairy", "Its tab is closed");
  await app.click("Look");
  await app.waitForText("You have control");
  await site.waitForRequest("/", 2);
  const other = await app.createAgent(t);
  assert.equal(
    (await other.run({ goto: site.url }, SEND)).code,
    "OUTCOME_PENDING",
  );

  await app.click("Settle");
  await app.click("It happened");
  await app.fill("How you know", "On the statement");
  await app.assertAccessible();
  await app.click("Record");
  await app.waitForText("Settled: happened");
  assert.deepEqual(await app.operator.listOutcomes(), []);
  assert.equal(site.writes.length, 1);
});
