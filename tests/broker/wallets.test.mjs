// A purchase through a wallet's popup takes one approval. The sequence is that of PayPal's button library.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { json, startApp, startSite } from "../support/index.mjs";
import { formatResult, openBank, runAndApprove } from "./bank.mjs";

const app = await startApp({ after });
const ORDER_ID = "8XK20011AB";
const CAPTURE = `POST /orders/${ORDER_ID}/capture`;
const APPROVE = `await fetch("/orders/${ORDER_ID}/approve", { method: "POST" })`;
const CONFIRM_STEP = { click: "#confirm", expect: { text: "Thank you" } };

/** Approves the shop's click, and signs in to the popup. `onConfirm` runs before the popup notifies its opener. */
async function openWallet(
  t,
  {
    total = "42.00",
    onConfirm = APPROVE,
    capture = json({ status: "COMPLETED" }),
  } = {},
) {
  const wallet = await startSite(
    t,
    {
      "/checkout": `<h1>Sign in</h1><label>Email <input id="email"></label><a href="/review">Next</a>`,
      "/review": `<main><h1>Review</h1><p>Total ${total} EUR</p><button id="confirm">Complete purchase</button></main><script>
        document.querySelector("button").onclick = async () => { ${onConfirm}; opener.postMessage("approved", "*") }</script>`,
    },
    { host: "localhost" },
  );
  const { site, agent } = await openBank(t, app, {
    "/": `<main><h1>Checkout</h1><p>Total 42.00 EUR</p><button id="go">Pay with wallet</button><p id="out"></p></main><script>
      go.onclick = async () => {
        const popup = open();
        const { id } = await (await fetch("/orders", { method: "POST" })).json();
        popup.location = "${wallet.url}/checkout?token=" + id;
        out.textContent = "Continue in the other window";
        onmessage = async () => {
          popup.close();
          const { status } = await (await fetch("/orders/" + id + "/capture", { method: "POST" })).json();
          out.textContent = status === "COMPLETED" ? "Thank you" : "Thank you. Your payment was declined.";
        };
      }</script>`,
    "POST /orders": json({ id: ORDER_ID, status: "CREATED" }),
    [CAPTURE]: capture,
  });
  const order = await runAndApprove(agent, {
    click: "#go",
    expect: { text: "other window" },
  });
  assert.equal(formatResult(order), "completed");
  await agent.runOrThrow(
    { tab: { select: 1 } },
    { waitFor: "#email" },
    { fill: { selector: "#email", value: "buyer@example.test" } },
    { click: "a", expect: { text: "Review" } },
  );
  return { site, wallet, agent };
}

const listPaths = (site) => site.writes.map(({ path }) => path);

test("the popup's click pays the approved order with no card, and the ledger counts it once", async (t) => {
  const { site, wallet, agent } = await openWallet(t);
  assert.equal(formatResult(await agent.run(CONFIRM_STEP)), "completed");
  assert.deepEqual(listPaths(wallet), [`/orders/${ORDER_ID}/approve`]);
  assert.deepEqual(listPaths(site), ["/orders", `/orders/${ORDER_ID}/capture`]);
  const { rows, totals } = await app.operator.get(
    `/v1/ledger?text=${site.url}/`,
  );
  assert.deepEqual(
    rows.map(({ outcome }) => outcome.requests.length),
    [3],
  );
  assert.equal(totals[0].confirmedAmount, "42.00");
});

test("a popup that only notifies its opener takes no card either", async (t) => {
  const { site, agent } = await openWallet(t, { onConfirm: "" });
  assert.equal(formatResult(await agent.run(CONFIRM_STEP)), "completed");
  assert.equal(site.listRequests(CAPTURE).length, 1);
});

test("a payment that the opener calls declined is not completed", async (t) => {
  const { agent } = await openWallet(t, {
    capture: json({ status: "PENDING" }),
  });
  const run = await agent.run(CONFIRM_STEP);
  assert.equal(run.status, "outcome_unknown");
  assert.match(run.reason, /declined/);
});

test("a popup with another total gets a card before its click", async (t) => {
  const { wallet, agent } = await openWallet(t, { total: "49.00" });
  await agent.run(CONFIRM_STEP);
  const card = await agent.waitForCard();
  assert.equal(card.stage, "before_input");
  assert.match(card.facts.amount, /49\.00/);
  assert.deepEqual(wallet.writes, []);
});

test("a popup's request for another order is held", async (t) => {
  const { wallet, agent } = await openWallet(t, {
    onConfirm: APPROVE.replace(ORDER_ID, "9ZZ30022CD"),
  });
  const run = await agent.run(CONFIRM_STEP);
  await app.operator.deny(await agent.waitForCard());
  assert.equal(
    formatResult(await agent.waitForEnd(run)),
    "failed APPROVAL_DENIED",
  );
  assert.deepEqual(wallet.writes, []);
});
