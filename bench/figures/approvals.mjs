// How soon an approval takes effect, and how 20 sessions affect each other and the window.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { waitUntil, startApp, startSite } from "../../tests/support/index.mjs";
import { startWindow } from "../../tests/window/window.mjs";
import { counter } from "../markup.mjs";
import { measureMedian, range, time } from "../measure.mjs";

/** The window displays a decision's result for this long before it displays the next card. */
const RESULT_DISPLAY_MS = 1200;

/** Its amount differs on each visit, so that no submit is a repeat. */
const renderTransferForm =
  (label) => (request) => `<form method="post" action="/transfers">
  <label>Payee <input name="payee" value="Birch Joinery"></label>
  <label>Amount <input name="amount" value="${request.query.get("amount")}"></label><button>${label}</button></form>`;
const routes = {
  "/": counter,
  "/plain": renderTransferForm("Send money"),
  "/bland": renderTransferForm("OK"),
  "POST /transfers": "<h1>Booked</h1>",
};
const submitTransfer = (agent, url, amount) =>
  agent.run(
    { goto: `${url}?amount=${amount}` },
    { click: "button", expect: { text: "Booked" } },
  );

export async function* measureApproval({ scope, rounds }) {
  const site = await startSite(scope, routes);
  const app = await startApp(scope);
  const agent = await app.createAgent(scope);
  for (const [path, stage, where] of [
    ["/plain", "before_input", "before the click"],
    ["/bland", "on_the_wire", "on the wire"],
  ]) {
    const value = await measureMedian(rounds * 4, async () => {
      const sent = site.writes.length;
      const run = await submitTransfer(agent, site.url + path, 100 + sent);
      const card = await agent.waitForCard();
      assert.equal(card.stage, stage);
      const approvedAt = performance.now();
      await app.operator.approve(card);
      assert.equal((await agent.waitForEnd(run)).status, "completed");
      return site.writes[sent].startedAt - approvedAt;
    });
    yield {
      description: `From Approve to the request at the server, held ${where}`,
      unit: "ms",
      value,
      under: 50,
    };
  }
}

export async function* measureConcurrentSessions({ scope, rounds, size }) {
  const count = size(20, 3);
  const site = await startSite(scope, routes);
  const app = await startWindow(scope);
  const openSession = async () => {
    const agent = await app.createAgent(scope);
    await agent.runOrThrow({ goto: site.url });
    return agent;
  };
  // A watched tab is slower, and which one is watched would differ between the clicks that are compared.
  await app.click("History");
  const agent = await openSession();
  const measureClick = () =>
    measureMedian(rounds * 4, () =>
      time(() => agent.runOrThrow({ click: "#more" })),
    );
  const base = { description: "alone", value: await measureClick() };

  const others = [];
  for (const _ of range(count - 1)) others.push(await openSession());
  const never = {
    steps: [{ waitFor: { text: "Released" }, timeout: 600_000 }],
    waitMs: 0,
  };
  const stuck = await Promise.all(others.map((other) => other.runPlan(never)));
  // "Does not wait", with room for noise.
  yield {
    description: `A click while ${count - 1} sessions are in mid-step`,
    unit: "ms",
    value: await measureClick(),
    base,
    times: 1.5,
  };
  for (const [index, run] of stuck.entries()) {
    await app.api.post(`/v1/runs/${run.id}/stop`);
    await others[index].waitForEnd(run);
  }

  let busy = true;
  const working = Promise.all(
    others.map(async (other, index) => {
      await sleep((index * 1000) / count);
      while (busy)
        await Promise.all([other.runOrThrow({ click: "#more" }), sleep(1000)]);
    }),
  );
  scope.after(() => ((busy = false), working));
  yield {
    description: `A click while ${count - 1} sessions click once a second`,
    unit: "ms",
    value: await measureClick(),
    base,
  };

  await app.click("Live");
  await app.execute(() => {
    const isShown = () =>
      [...document.querySelectorAll("button")].some((button) =>
        button.textContent.trim().startsWith("Approve"),
      );
    const recordCardTime = () =>
      (window.cardShownAt = isShown()
        ? (window.cardShownAt ?? Date.now())
        : null);
    new MutationObserver(recordCardTime).observe(document.body, {
      childList: true,
      subtree: true,
    });
  });
  const value = await measureMedian(rounds * 2, async (round) => {
    const run = await submitTransfer(agent, `${site.url}/plain`, 100 + round);
    const card = await agent.waitForCard();
    const shownAt = await waitUntil(
      () => app.execute(() => window.cardShownAt),
      "the card in the window",
    );
    await app.operator.approve(card);
    await agent.waitForEnd(run);
    await waitUntil(
      () => app.execute(() => !window.cardShownAt),
      "the card to go",
    );
    await sleep(RESULT_DISPLAY_MS);
    return shownAt - card.raisedAt;
  });
  yield {
    description:
      "From raising a card to the window showing it, under that load",
    unit: "ms",
    value,
    under: 100,
  };
}
