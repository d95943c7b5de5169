// The ledger counts a purchase once, however many cards it took, and says where that is not known.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { json, redirect, startApp, startSite } from "../support/index.mjs";
import { formatResult, runAndApprove } from "./bank.mjs";

const app = await startApp({ after });
const ORDER_IDS = ["8XK20011AB", "9ZZ30022CD"];
const TOTAL = "<p>Total 42.00 EUR</p>";

const renderForm = (label, action, fields = "") =>
  `<form method="post" action="${action}">${TOTAL}${fields}<button id="go">${label}</button></form>`;

/** Makes a click with a card of its own. */
async function pay(agent, text) {
  const run = await runAndApprove(agent, { click: "#go", expect: { text } });
  assert.equal(formatResult(run), "completed");
}

/** Returns the EUR total and the rows, oldest first, of the agent that is named after test `t`. */
async function queryLedger(t, filter = "") {
  const { rows, totals } = await app.operator.get(
    `/v1/ledger?agent=${getAgentName(t)}${filter}`,
  );
  return { rows: rows.toReversed(), total: totals[0] };
}

const agentNames = new Map();
const getAgentName = (t) =>
  agentNames.getOrInsertComputed(t, () => `Buyer${agentNames.size}`);

async function openShop(t, routes) {
  const shop = await startSite(t, routes);
  const agent = await app.createAgent(t, { agent: getAgentName(t) });
  await agent.runOrThrow({ goto: shop.url });
  return { shop, agent };
}

/** The shop redirects to a wallet, which returns to the shop's review page. `hasToken` puts the order's id in each request. */
async function openRedirectShop(t, { hasToken }) {
  let orderCount = 0;
  const getToken = () =>
    hasToken ? `?token=${ORDER_IDS[orderCount - 1]}` : "";
  const wallet = await startSite(
    t,
    {
      "/review": () =>
        `<h1>Choose a card</h1>${renderForm("Pay now", `/approve${getToken()}`)}`,
      "POST /approve": () => redirect(`${shop.url}/review`),
    },
    { host: "localhost" },
  );
  const { shop, agent } = await openShop(t, {
    "/": renderForm("Pay with wallet", "/orders"),
    "POST /orders": () => {
      orderCount++;
      return redirect(`${wallet.url}/review${getToken()}`);
    },
    "/review": () =>
      `<h1>Last step</h1>${renderForm("Place order", `/capture${getToken()}`)}`,
    "POST /capture": "<h1>Thank you</h1>",
  });
  const buy = async () => {
    await agent.runOrThrow({ goto: shop.url });
    for (const text of ["Choose a card", "Last step", "Thank you"])
      await pay(agent, text);
  };
  return { shop, buy };
}

test("a purchase by redirect counts once with three cards, and a second one counts again", async (t) => {
  const { shop, buy } = await openRedirectShop(t, { hasToken: true });
  await buy();
  const { rows, total } = await queryLedger(t);
  const lastCard = rows[2].receipt.card.id;
  assert.deepEqual(
    rows.map(({ countedWith }) => countedWith),
    [lastCard, lastCard, null],
  );
  const expected = { currency: "EUR", unconfirmedAmount: "0.00" };
  assert.deepEqual(total, { ...expected, confirmedAmount: "42.00" });

  await buy();
  assert.equal(shop.listRequests("POST /capture").length, 2);
  assert.deepEqual((await queryLedger(t)).total, {
    ...expected,
    confirmedAmount: "84.00",
  });
});

test("cards with no shared identifier all count, and are marked as possibly one purchase", async (t) => {
  const { buy } = await openRedirectShop(t, { hasToken: false });
  await buy();
  await buy();
  const { rows, total } = await queryLedger(t);
  const ids = rows.map(({ receipt }) => receipt.card.id);
  assert.deepEqual(
    rows.map(({ possibleDuplicateOf }) => possibleDuplicateOf),
    [null, ids[0], ids[1], null, ids[3], ids[4]],
  );
  assert.deepEqual(
    [total.confirmedAmount, total.possibleDuplicateAmount],
    ["252.00", "168.00"],
  );
  const oneRow = await queryLedger(t, `&text=${ids[5]}`);
  assert.equal(oneRow.total.possibleDuplicateAmount, undefined);
});

/** Creates an order, and opens the wallet's popup after an input in the shop, so that its click takes a card. */
async function payInPopup(t, paidOrderId) {
  const wallet = await startSite(
    t,
    {
      "/review": renderForm("Pay now", `/orders/${paidOrderId}/approve`),
      [`POST /orders/${paidOrderId}/approve`]: "<h1>Thank you</h1>",
    },
    { host: "localhost" },
  );
  const { agent } = await openShop(t, {
    "/": `${TOTAL}<button id="go">Pay with wallet</button><a hidden id="popup" target="_blank" href="${wallet.url}/review">Open the window</a>
      <script>go.onclick = () => fetch("/orders", { method: "POST" }).then(() => (popup.hidden = false))</script>`,
    "POST /orders": json({ id: ORDER_IDS[0], status: "CREATED" }),
  });
  await pay(agent, "Open the window");
  await agent.runOrThrow(
    { click: "#popup" },
    { tab: { select: 1 } },
    { waitFor: "form" },
  );
  await pay(agent, "Thank you");
  assert.equal(wallet.writes.length, 1);
  return (await queryLedger(t)).total;
}

test("a purchase in a popup counts once with two cards", async (t) => {
  const total = await payInPopup(t, ORDER_IDS[0]);
  assert.deepEqual(
    [total.confirmedAmount, total.possibleDuplicateAmount],
    ["42.00", undefined],
  );
});

test("a popup that pays another order counts apart", async (t) => {
  assert.equal((await payInPopup(t, ORDER_IDS[1])).confirmedAmount, "84.00");
});

test("two payments of one invoice count twice", async (t) => {
  const path = "/invoices/20011/pay";
  const { shop, agent } = await openShop(t, {
    "/": renderForm("Pay now", path),
    [`POST ${path}`]: "<h1>Thank you</h1>",
  });
  await pay(agent, "Thank you");
  await agent.runOrThrow({ goto: shop.url });
  await pay(agent, "Thank you");
  assert.equal(shop.writes.length, 2);
  assert.deepEqual((await queryLedger(t)).total, {
    currency: "EUR",
    confirmedAmount: "84.00",
    unconfirmedAmount: "0.00",
  });
});
