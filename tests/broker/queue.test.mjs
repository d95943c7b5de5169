import assert from "node:assert/strict";
import { after, test } from "node:test";
import { json, startApp } from "../support/index.mjs";
import {
  openBank,
  createDeferredRoute,
  PAY,
  formatResult,
  renderReviewPage,
  TRANSFERS,
} from "./bank.mjs";

const app = await startApp({ after });
const LABELS = { "before the input": "Send money", "on the wire": "Continue" };
const SLOW_PAY = { ...PAY, timeout: 60_000 };

const renderPayment = (label, payee) =>
  renderReviewPage(label).replaceAll("Linden Bakery", payee);

/** Leaves one transfer in flight, and a second session with a card for `secondPage`. */
async function startOverlappingPayments(t, label, secondPage, routes = {}) {
  const reply = createDeferredRoute();
  const { site, agent } = await openBank(t, app, {
    "/": renderReviewPage(label),
    "/second": secondPage,
    [TRANSFERS]: reply.route,
    ...routes,
  });
  const secondAgent = await app.createAgent(t);
  const firstRun = await agent.run(SLOW_PAY);
  const secondRun = await secondAgent.run(
    { goto: `${site.url}/second` },
    SLOW_PAY,
  );
  await app.operator.approve(await agent.waitForCard());
  await site.waitForRequest(TRANSFERS);
  return { site, reply, agent, firstRun, secondAgent, secondRun };
}

for (const [stage, label] of Object.entries(LABELS)) {
  test(`8 payments approved back to back ${stage} complete once each, one at a time`, async (t) => {
    const payees = [
      "Alder Bakery",
      "Birch Brewery",
      "Cedar Ceramics",
      "Dogwood Dairy",
      "Elm Engraving",
      "Fir Foundry",
      "Ginkgo Glassworks",
      "Hemlock Hosiery",
    ];
    const firstReply = createDeferredRoute();
    const pages = Object.fromEntries(
      payees.map((payee, index) => [`/${index}`, renderPayment(label, payee)]),
    );
    const { site } = await openBank(t, app, {
      "/": "<p>Home",
      ...pages,
      [TRANSFERS]: firstReply.route,
    });
    const jobs = [];
    for (const index of payees.keys()) {
      const agent = await app.createAgent(t);
      jobs.push({
        agent,
        run: await agent.run({ goto: `${site.url}/${index}` }, SLOW_PAY),
      });
    }
    for (const { agent } of jobs)
      await app.operator.approve(await agent.waitForCard());
    await site.waitForRequest(TRANSFERS);
    assert.equal(site.writes.length, 1);
    firstReply.answer();
    for (const { agent, run } of jobs)
      assert.equal(formatResult(await agent.waitForEnd(run)), "completed");
    assert.deepEqual(
      site.writes.map(({ body }) => JSON.parse(body).payee).toSorted(),
      payees,
    );
  });

  test(`a payment that waits ${stage} is not sent if the first ends unknown`, async (t) => {
    const { site, reply, secondAgent, secondRun } =
      await startOverlappingPayments(
        t,
        label,
        renderPayment(label, "Spruce Joinery"),
      );
    await app.operator.approve(await secondAgent.waitForCard());
    reply.answer(json({}, 503));
    assert.deepEqual(
      [
        formatResult(await secondAgent.waitForEnd(secondRun)),
        site.writes.length,
      ],
      ["failed OUTCOME_PENDING", 1],
    );
  });

  test(`the same payment is refused ${stage} while the first is in flight`, async (t) => {
    const { site, reply, agent, firstRun, secondAgent, secondRun } =
      await startOverlappingPayments(t, label, renderReviewPage(label));
    await assert.rejects(
      app.operator.approve(await secondAgent.waitForCard(), {
        // A card before the click shows no request to make a rule from.
        remember: label === "Continue" ? "allow" : undefined,
      }),
      /OUTCOME_PENDING/,
    );
    reply.answer();
    assert.equal(formatResult(await agent.waitForEnd(firstRun)), "completed");
    assert.deepEqual(
      [
        formatResult(await secondAgent.waitForEnd(secondRun)),
        site.writes.length,
      ],
      ["failed OUTCOME_PENDING", 1],
    );
    assert.deepEqual((await app.operator.get("/v1/policy")).rules, []);
  });

  test(`a payment that waits ${stage} is rechecked when its turn comes`, async (t) => {
    const change = createDeferredRoute();
    const script = `<script>fetch("/change").then(() => { sum.textContent = "420.00"; fetch("/changed") })</script>`;
    // The request states no amount, so only the page shows what it would pay.
    const page =
      renderReviewPage(label, `post("/orders", { basket: 7 })`).replace(
        "Linden Bakery",
        "Spruce Joinery",
      ) + script;
    const { site, reply, secondAgent, secondRun } =
      await startOverlappingPayments(t, label, page, {
        "/change": change.route,
      });
    await app.operator.approve(await secondAgent.waitForCard());
    change.answer();
    await site.waitForRequest("/changed");
    reply.answer();
    assert.deepEqual(
      [
        formatResult(await secondAgent.waitForEnd(secondRun)),
        site.writes.length,
      ],
      ["failed APPROVAL_STALE", 1],
    );
  });

  test(`a stop revokes an approval that waits ${stage}`, async (t) => {
    const payments = await startOverlappingPayments(
      t,
      label,
      renderPayment(label, "Spruce Joinery"),
    );
    const { site, reply, agent, firstRun, secondAgent, secondRun } = payments;
    await app.operator.approve(await secondAgent.waitForCard());
    assert.equal(
      formatResult(await app.api.post(`/v1/runs/${secondRun.id}/stop`)),
      "failed STOPPED",
    );
    reply.answer();
    assert.deepEqual(
      [formatResult(await agent.waitForEnd(firstRun)), site.writes.length],
      ["completed", 1],
    );
  });
}
