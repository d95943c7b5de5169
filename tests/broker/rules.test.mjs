import assert from "node:assert/strict";
import { after, test } from "node:test";
import { waitUntil, redirect, startApp } from "../support/index.mjs";
import {
  runAndApprove,
  openBank,
  PAY,
  formatResult,
  renderReviewPage,
  TRANSFERS,
} from "./bank.mjs";

const app = await startApp({ after });

async function updatePolicy(t, changes) {
  const policy = await app.operator.get("/v1/policy");
  await app.operator.updatePolicy(changes);
  t.after(() => app.operator.updatePolicy(policy));
}

const createRule = (site, effect, method, route) => ({
  id: "u1",
  endpoint: { site: site.url, method, route, operation: null },
  effect,
  createdAt: 0,
});

const WAIVERS = {
  rule: (site) => ({
    rules: [createRule(site, "allow", "POST", "/transfers")],
  }),
  test_site: (site) => ({ testSites: [site.url] }),
};

for (const [decider, createChanges] of Object.entries(WAIVERS)) {
  test(`a submit that needs no card gets a receipt that names ${decider}`, async (t) => {
    const { site, agent } = await openBank(t, app, {
      "/": renderReviewPage("Continue"),
    });
    await updatePolicy(t, createChanges(site));
    const run = await agent.runOrThrow(PAY);
    const lines = String(await app.api.get(`/v1/runs/${run.id}/export.jsonl`))
      .trim()
      .split("\n");
    const [{ receipt, outcome }, ...others] = lines
      .map((line) => JSON.parse(line))
      .filter((line) => line.receipt);
    assert.deepEqual(
      [receipt.end, receipt.decider, outcome.state, others],
      ["waived", decider, "verified", []],
    );
    assert.deepEqual(
      [receipt.card.facts.payee, outcome.requests[0].fate],
      ["Linden Bakery", "passed"],
    );
  });
}

for (const [status, method] of [
  [307, "POST"],
  [308, "POST"],
  [303, "GET"],
]) {
  test(`a deny rule stops the ${status} hop of an approved submit`, async (t) => {
    const { site, agent } = await openBank(t, app, {
      "/": renderReviewPage("Send money"),
      [TRANSFERS]: redirect("/payouts", status),
    });
    await updatePolicy(t, {
      rules: [createRule(site, "deny", method, "/payouts")],
    });
    const run = await runAndApprove(agent, { ...PAY, timeout: 3000 });
    assert.deepEqual(
      [run.status, site.listRequests(`${method} /payouts`)],
      ["outcome_unknown", []],
    );
  });
}

test("the 307 hop of a harmless write is judged by itself", async (t) => {
  const { site, agent } = await openBank(t, app, {
    "/": renderReviewPage(
      "Add to cart",
      `post("/cart/add", { sku: "7", quantity: 1 }).then(() => show("Transfer sent"))`,
    ),
    "POST /cart/add": redirect("/orders/place", 307),
  });
  const run = await agent.run(PAY);
  assert.deepEqual(
    [run.status, site.listRequests("POST /orders/place")],
    ["awaiting_approval", []],
  );
  await app.operator.approve(await agent.waitForCard());
  assert.deepEqual(
    [
      formatResult(await agent.waitForEnd(run)),
      site.listRequests("POST /orders/place").length,
    ],
    ["completed", 1],
  );
});

test("one approval of background writes sends one copy of each", async (t) => {
  const script = `<script>for (const [attempt, k] of [1, 1, 2, 1].entries()) post("/k/3", { k, attempt }).catch(() => {})</script>`;
  const { site, agent } = await openBank(t, app, {
    "/": renderReviewPage("Details") + script,
  });
  const findHold = async () =>
    (await app.operator.get("/v1/quiet")).find(
      (hold) => hold.session === agent.session && hold.count === 4,
    );
  await app.operator.post(
    `/v1/quiet/${(await waitUntil(findHold)).latest.id}/raise`,
  );
  const card = await agent.waitForCard();
  assert.equal(card.requests.length, 2);
  await app.operator.approve(card);
  await site.waitForRequest("POST /k/3", 2);
  await agent.runOrThrow({ goto: `${site.url}/over` });
  assert.deepEqual(
    site.writes.map(({ body }) => JSON.parse(body).k).toSorted(),
    [1, 2],
  );
});
