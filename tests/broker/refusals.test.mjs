// What the agent and the operator learn when a site refuses a submit.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { startMcpAgent } from "../agents/support.mjs";
import { json, startApp, startSite } from "../support/index.mjs";
import {
  formatResult,
  openBank,
  PAY,
  renderReviewPage,
  runAndApprove,
  TRANSFERS,
} from "./bank.mjs";

const app = await startApp({ after });
const CLOSED_PERIOD = { error: { message: "Date is in a closed period" } };
const UNKNOWN = "outcome_unknown OUTCOME_UNKNOWN";

test("a validation error is rejected with the server's words, and blocks nothing", async (t) => {
  const { agent } = await openBank(t, app, {
    "/": renderReviewPage("Send money"),
    [TRANSFERS]: json(CLOSED_PERIOD, 422),
  });
  const run = await runAndApprove(agent, { ...PAY, timeout: 600_000 });
  assert.equal(formatResult(run), "failed REJECTED");
  assert.match(run.reason, /closed period/);
  assert.deepEqual(await agent.listOutcomes(), []);
});

test("after a probable refusal the agent gets its text, closes its dialog and adds a note", async (t) => {
  const handler = `post("/transfers", { payee: "Aspen Timber", amount: "42.00" }).then(() => problem.showModal())`;
  const { site, agent } = await openBank(t, app, {
    "/": `<p>To Aspen Timber, 42.00 EUR</p>${renderReviewPage("Continue", handler)}<dialog id="problem"><p>Date is in a closed period</p>
      <button id="retry" onclick="send()">Try again</button><button id="ok" onclick="problem.close()">OK</button></dialog>`,
    [TRANSFERS]: json(CLOSED_PERIOD),
  });
  const run = await runAndApprove(agent, { ...PAY, timeout: 1500 });
  assert.equal(formatResult(run), UNKNOWN);
  assert.match(run.reason, /closed period/);
  assert.equal(
    formatResult(await agent.run({ click: "#retry" })),
    "failed OUTCOME_PENDING",
  );
  await agent.runOrThrow({ click: "#ok" });
  assert.equal(formatResult(await agent.run(PAY)), "failed OUTCOME_PENDING");
  await app.api.post(`/v1/pending/${run.outcome}/note`, {
    note: "The statement lists no such transfer.",
  });
  const [{ refusal, agentNote, state }] = await agent.listOutcomes();
  assert.deepEqual(
    [refusal, agentNote, state, site.writes.length],
    [
      "Date is in a closed period",
      "The statement lists no such transfer.",
      "unknown",
      1,
    ],
  );
});

const FORM = `<form method="post" action="/transfers"><p>Total 42.00 EUR</p><button id="go">Continue</button></form>`;

for (const [name, options] of Object.entries({
  "a met expectation": { expect: { text: "Result" } },
  "no expectation": {},
})) {
  test(`a page that says declined is not completed, with ${name}`, async (t) => {
    const { agent } = await openBank(t, app, {
      "/": FORM,
      [TRANSFERS]: "<h1>Result</h1><p>Sorry, your card was declined.</p>",
    });
    const run = await runAndApprove(agent, { click: "#go", ...options });
    assert.equal(formatResult(run), UNKNOWN);
    assert.match(run.reason, /your card was declined/);
    assert.equal((await agent.verify(100)).status, "outcome_unknown");
  });
}

test("an earlier declined payment in a list is no refusal", async (t) => {
  const { agent } = await openBank(t, app, {
    "/": FORM,
    [TRANSFERS]:
      "<h1>Transfer sent</h1><table><tr><td>3 May<td>Card payment declined</table>",
  });
  assert.equal(formatResult(await runAndApprove(agent, PAY)), "completed");
});

test("an MCP client lists the outcome of an earlier one, and no reply contradicts its settlement", async (t) => {
  const site = await startSite(t, {
    "/": renderReviewPage("Send money"),
    [TRANSFERS]: json({}, 502),
  });
  const first = await startMcpAgent(t, app.clientEnv);
  await first.runOrThrow("navigate", { url: site.url });
  const clicking = first.call("click", { target: "#go", expect: PAY.expect });
  await app.operator.approve(await app.operator.waitForCard());
  await clicking;
  const outcome = await app.operator.waitForOutcome();

  const second = await startMcpAgent(t, app.clientEnv);
  const { text } = await second.call("outcomes", {
    id: outcome.id,
    note: "Not on the statement.",
  });
  assert.match(text, new RegExp(`${outcome.id}[^]*Not on the statement`));

  // The page shows "Declined" after the 502, which is no evidence.
  assert.doesNotMatch(text, /The site says/);

  await app.operator.settle(outcome, "did_not_happen");
  for (const tool of ["verify_outcome", "await_run"]) {
    const reply = await first.call(tool);
    assert.match(reply.text, /did not happen/);
    assert.doesNotMatch(reply.text, /may have gone through/);
  }
  assert.match((await second.call("outcomes")).text, /No outcome is pending/);
});
