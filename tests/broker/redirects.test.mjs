// The redirects that answer an approved submit are part of it, unless a hop brings terms of its own.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { redirect, startApp, startSite } from "../support/index.mjs";
import {
  createDeferredRoute,
  formatResult,
  openBank,
  runAndApprove,
} from "./bank.mjs";

const app = await startApp({ after });
const KEY = "q7Hd2LmX9vRt4KpZ8sWc3NbY6fJg5AeU";
const OTHER_KEY = "T4rB8nQ2xM6kV9cH3jL7wD5zF1sG0yPa";
const FIRST_HOP = `/order/payment/1/${KEY}/`;
const PAYMENT_HOP = `/order/process-payment/1/${KEY}/`;
const ORDER_STEP = { click: "#go", expect: { text: "Thank you" } };

/** The order's POST to `action` is redirected to each of `hops` in turn, and the last one confirms it. */
function openShop(t, hops, { action = "/checkout/confirm/", routes } = {}) {
  const getPath = (url) => new URL(url, "http://shop.test").pathname;
  const keys = [`POST ${action}`, ...hops.map(getPath)];
  const chain = keys.map((key, index) => [
    key,
    hops[index] ? redirect(hops[index], 302) : "<h1>Thank you</h1>",
  ]);
  return openBank(t, app, {
    "/": `<form method="post" action="${action}"><p>Total 76.00 EUR</p><button id="go">Place order</button></form>`,
    ...Object.fromEntries(chain.toReversed()),
    ...routes,
  });
}

/** Approves the order, denies the card that follows, and returns the URL of its request. */
async function denySecondCard(agent) {
  const run = await agent.run(ORDER_STEP);
  await app.operator.approve(await agent.waitForCard());
  const card = await agent.waitForCard();
  await app.operator.deny(card);
  await agent.waitForEnd(run);
  return new URL(card.requests[0].url);
}

test("a chain through the order's payment URL takes one card", async (t) => {
  const { site, agent } = await openShop(t, [FIRST_HOP, PAYMENT_HOP, "/done"]);
  assert.equal(
    formatResult(await runAndApprove(agent, ORDER_STEP)),
    "completed",
  );
  assert.equal(site.listRequests(PAYMENT_HOP).length, 1);
});

test("a hop that comes after the step has ended takes no card, and cannot be repeated", async (t) => {
  const firstHop = createDeferredRoute();
  const { site, agent } = await openShop(t, [FIRST_HOP, PAYMENT_HOP, "/done"], {
    routes: { [FIRST_HOP]: firstHop.route },
  });
  const run = await runAndApprove(agent, {
    click: "#go",
    expect: { response: { url: "/checkout/confirm/" } },
  });
  assert.equal(formatResult(run), "completed");
  firstHop.answer(redirect(PAYMENT_HOP, 302));
  await site.waitForRequest("/done");
  await agent.runOrThrow({ waitFor: "text=Thank you" });

  await agent.run({ goto: site.url + PAYMENT_HOP });
  await app.operator.deny(await agent.waitForCard());
  assert.equal(site.listRequests(PAYMENT_HOP).length, 1);
});

test("a script's submit gets the response at the end of its chain", async (t) => {
  const { site, agent } = await openShop(t, [FIRST_HOP, PAYMENT_HOP, "/done"], {
    routes: {
      "/": `<p>Total 76.00 EUR</p><button id="go">Place order</button><script>go.onclick = async () =>
        document.body.innerHTML = await (await fetch("/checkout/confirm/", { method: "POST" })).text()</script>`,
    },
  });
  assert.equal(
    formatResult(await runAndApprove(agent, ORDER_STEP)),
    "completed",
  );
  assert.equal(site.listRequests(PAYMENT_HOP).length, 1);
});

test("the submit's own response may lead to a provider's payment page", async (t) => {
  const provider = await startSite(
    t,
    { [`/pay/${KEY}`]: "<h1>Thank you</h1>" },
    { host: "localhost" },
  );
  const { agent } = await openShop(t, [`${provider.url}/pay/${KEY}`]);
  assert.equal(
    formatResult(await runAndApprove(agent, ORDER_STEP)),
    "completed",
  );
});

test("a provider may redirect back to the shop's confirmation URL", async (t) => {
  const returnPath = "/checkout/confirm";
  const provider = await startSite(
    t,
    { "/issuer": () => redirect(`${site.url}${returnPath}?token=${KEY}`, 302) },
    { host: "localhost" },
  );
  const { site, agent } = await openShop(t, [], {
    action: "/payments",
    routes: {
      "POST /payments": `<script>location = "${provider.url}/issuer"</script>`,
      [returnPath]: "<h1>Thank you</h1>",
    },
  });
  assert.equal(
    formatResult(await runAndApprove(agent, ORDER_STEP)),
    "completed",
  );
  assert.equal(site.listRequests(returnPath).length, 1);
});

for (const [name, hop, action] of [
  ["another amount", `${PAYMENT_HOP}?amount=760.00`],
  ["a payee", `${PAYMENT_HOP}?amount=76.00&payee=Walnut+Dairy`],
  ["another order", `/order/process-payment/2/${OTHER_KEY}/`],
  ["a second charge", PAYMENT_HOP, "/payments"],
  ["a deletion", `/addresses/7/delete?token=${KEY}`],
]) {
  test(`a hop with ${name} is held`, async (t) => {
    const { site, agent } = await openShop(t, [FIRST_HOP, hop], { action });
    const { pathname } = new URL(hop, site.url);
    await denySecondCard(agent);
    assert.deepEqual(site.listRequests(pathname), []);
  });
}

test("a later hop to another site, with no identifier of the order, is held", async (t) => {
  const other = await startSite(t, {}, { host: "localhost" });
  const { agent } = await openShop(t, [
    FIRST_HOP,
    `${other.url}/process-payment/${OTHER_KEY}/`,
  ]);
  assert.equal((await denySecondCard(agent)).origin, other.url);
  assert.deepEqual(other.requests, []);
});

test("a chain that returns to its payment URL sends it once", async (t) => {
  const { site, agent } = await openShop(t, [
    FIRST_HOP,
    PAYMENT_HOP,
    "/again",
    PAYMENT_HOP,
  ]);
  await denySecondCard(agent);
  assert.equal(site.listRequests(PAYMENT_HOP).length, 1);
});

for (const script of [`fetch("/short")`, `location = "/short"`]) {
  test(`a deletion to which ${script} is redirected after the submit is held`, async (t) => {
    const { site, agent } = await openShop(t, ["/done"], {
      routes: {
        "/done": `<script>${script}</script>`,
        "/short": redirect(`/addresses/7/delete?token=${KEY}`, 302),
      },
    });
    await denySecondCard(agent);
    assert.deepEqual(site.listRequests("/addresses/7/delete"), []);
  });
}
