// Named approvers and named agents, over the HTTP API.
import assert from "node:assert/strict";
import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { Agent, Operator, startApp } from "../support/index.mjs";
import {
  addApprover,
  requestTransfer,
  setThreshold,
  startBank,
  TRANSFERS,
} from "./bank.mjs";

const app = await startApp({ after });
const first = await addApprover(app, "First approver");
const second = await addApprover(app, "Second approver");
await setThreshold(app, "EUR", "1000.00");

const sendApproval = (approver, card) =>
  approver.request("POST", `/v1/approvals/${card.id}`, {
    decision: "approve",
    version: card.version,
  });

async function addAgent(name, profiles) {
  const { id, token } = await app.operator.post("/v1/agents", {
    name,
    profiles,
  });
  const api = new Operator(app, token);
  const session = await api.post("/v1/sessions", { agent: "Another name" });
  const agent = new Agent({ api, operator: app.operator }, session.id);
  return Object.assign(agent, { id });
}

test("only a known amount within its currency's threshold needs one approver", async (t) => {
  const bank = await startBank(t);
  const agent = await app.createAgent(t);
  for (const [amount, currency, expectedCount] of [
    ["1000.00", "EUR", 1],
    ["1000.01", "EUR", 2],
    ["5.00", "GBP", 2],
    ["6.00", "", 2],
    ["", "EUR", 2],
  ]) {
    const run = await requestTransfer(agent, bank, { amount, currency });
    const card = await agent.waitForCard();
    assert.equal(card.requiredApprovals, expectedCount, amount + currency);
    await first.deny(card);
    await agent.waitForEnd(run);
  }
  assert.equal(bank.writes.length, 0);
});

test("a viewer, a repeated approver and a removed approver do not complete a card", async (t) => {
  const bank = await startBank(t);
  const agent = await app.createAgent(t);
  const viewer = await addApprover(app, "Auditor", "viewer");
  const removed = await addApprover(app, "Former approver");
  const run = await requestTransfer(agent, bank, { amount: "2000.00" });
  const card = await agent.waitForCard();
  assert.equal((await sendApproval(viewer, card)).status, 403);
  assert.equal((await sendApproval(removed, card)).status, 200);
  assert.equal((await sendApproval(removed, card)).status, 403);

  await app.operator.call("DELETE", `/v1/approvers/${removed.id}`);
  assert.equal((await sendApproval(removed, card)).status, 401);
  assert.equal((await sendApproval(first, card)).body.code, "APPROVAL_STALE");
  await sendApproval(first, await agent.waitForCard());
  const { approvals } = await agent.waitForCard();
  assert.deepEqual(
    approvals.map(({ name, device }) => [name, device]),
    [["First approver", "API token"]],
  );
  assert.equal(bank.writes.length, 0);

  await second.approve(card);
  assert.equal((await agent.waitForEnd(run)).status, "completed");
  assert.equal(bank.listRequests(TRANSFERS).length, 1);
});

test("a spending limit above the threshold needs two current approvers", async (t) => {
  const bank = await startBank(t);
  const agent = await app.createAgent(t);
  const removed = await addApprover(app, "Former admin", "admin");
  const { id } = await removed.post("/v1/mandates", {
    site: bank.url,
    payees: ["Aspen Timber"],
    currency: "EUR",
    maxAmount: "100.00",
    totalAmount: "5000.00",
    expiresAt: Date.now() + 600_000,
  });
  await app.operator.call("DELETE", `/v1/approvers/${removed.id}`);
  await first.post(`/v1/mandates/${id}/approve`);
  const heldRun = await requestTransfer(agent, bank, { amount: "50.00" });
  await first.deny(await agent.waitForCard());
  await agent.waitForEnd(heldRun);
  assert.equal(bank.writes.length, 0);

  await second.post(`/v1/mandates/${id}/approve`);
  const run = await requestTransfer(agent, bank, { amount: "51.00" });
  assert.equal(run.status, "completed");
  assert.equal(bank.writes.length, 1);
});

test("a named agent reaches only its own sessions, runs and profiles", async (t) => {
  const bank = await startBank(t);
  await app.operator.call("PUT", "/v1/profiles/bank", { cookies: [] });
  const invoices = await addAgent("Invoices", ["bank"]);
  const travel = await addAgent("Travel");
  const getStatus = async (agent, ...request) =>
    (await agent.api.request(...request)).status;

  const run = await requestTransfer(invoices, bank, { amount: "7.00" });
  assert.equal((await invoices.waitForCard()).agent, "Invoices");
  const steps = [{ goto: bank.url }];
  for (const request of [
    ["GET", `/v1/sessions/${invoices.session}`],
    ["POST", `/v1/runs/${run.id}/stop`],
    ["POST", "/v1/run", { session: invoices.session, steps }],
  ])
    assert.equal(await getStatus(travel, ...request), 404, request[1]);
  assert.equal(await getStatus(app, "GET", `/v1/runs/${run.id}`), 200);

  const openProfile = ["POST", "/v1/sessions", { profile: "bank" }];
  assert.equal(await getStatus(travel, ...openProfile), 403);
  assert.equal(await getStatus(invoices, ...openProfile), 200);

  const headers = { "idempotency-key": "order-1" };
  const runWithKey = async ({ api }) =>
    (await api.request("POST", "/v1/run", { steps }, headers)).body.id;
  const travelRunId = await runWithKey(travel);
  assert.notEqual(await runWithKey(invoices), travelRunId);
  assert.equal(await runWithKey(travel), travelRunId);

  await app.operator.call("DELETE", `/v1/agents/${invoices.id}`);
  assert.equal(await getStatus(invoices, "GET", "/v1/runs"), 401);
  assert.deepEqual(await invoices.listCards(), []);

  await app.stop();
  await app.start();
  const runs = await travel.api.get("/v1/runs");
  assert.deepEqual(
    runs.map(({ id }) => id),
    [travelRunId],
  );
  assert.equal(await getStatus(travel, "GET", `/v1/runs/${run.id}`), 404);

  for (const name of globSync("{access.json,journal*,*.log}", {
    cwd: app.dataDir,
  })) {
    const content = readFileSync(join(app.dataDir, name));
    for (const { token } of [first, travel.api])
      assert(!content.includes(token), `${name} has a token`);
  }
});

test("a named agent's token in the app's environment does not become the default token", async (t) => {
  const { token } = await app.operator.post("/v1/agents", { name: "Reports" });
  const other = await startApp(t, { env: { HOLDPOINT_AGENT_TOKEN: token } });
  const reply = await new Operator(other, token).request("GET", "/v1/runs");
  assert.equal(reply.status, 401);
});
