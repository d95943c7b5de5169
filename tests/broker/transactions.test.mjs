// The stages of one payment share its approval, and a second charge does not.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { json, startApp, waitUntil } from "../support/index.mjs";
import {
  createDeferredRoute,
  formatResult,
  openBank,
  PAY,
  renderReviewPage,
  runAndApprove,
} from "./bank.mjs";

const app = await startApp({ after });
const CREATE_PAYMENT = `post("/payments", { amount: "42.00" }).then((response) => response.json())`;
const PAYMENT_ROUTE = {
  "POST /payments": json({ id: "pay_4004dd", status: "requires_action" }),
};
const renderPostingPage = (action, name) =>
  `<form method="post" action="${action}"><input type="hidden" name="${name}" value="eyJjIjozfQ"></form><script>document.forms[0].submit()</script>`;
const listPaths = (site) => site.writes.map(({ path }) => path);

test("3-D Secure in a frame takes one approval, and each stage is sent once", async (t) => {
  const handler = `${CREATE_PAYMENT}.then(({ id }) => {
    onmessage = () => post("/proceed", { payment_id: id }).then(() => show("Transfer sent"));
    challenge.submit();
  })`;
  const { site, agent } = await openBank(t, app, {
    ...PAYMENT_ROUTE,
    "/": `${renderReviewPage("Send money", handler)}<iframe name="issuer"></iframe>
      <form id="challenge" method="post" action="/issuer" target="issuer"><input type="hidden" name="creq" value="eyJjIjoyfQ"></form>`,
    "POST /issuer": renderPostingPage("/notify", "cres"),
    "POST /notify": `<script>parent.postMessage(1)</script>`,
    "POST /proceed": json({}),
  });
  assert.equal(formatResult(await runAndApprove(agent, PAY)), "completed");
  assert.deepEqual(listPaths(site), [
    "/payments",
    "/issuer",
    "/notify",
    "/proceed",
  ]);
});

test("3-D Secure by redirect takes one approval", async (t) => {
  const { site, agent } = await openBank(t, app, {
    "/": `<form method="post" action="/payments"><p>Total 42.00 EUR</p><button id="go">Pay now</button></form>`,
    "POST /payments": renderPostingPage("/issuer", "PaReq"),
    "POST /issuer": renderPostingPage("/return", "PaRes"),
    "POST /return": "<p>Transfer sent</p>",
  });
  assert.equal(formatResult(await runAndApprove(agent, PAY)), "completed");
  assert.deepEqual(listPaths(site), ["/payments", "/issuer", "/return"]);
});

test("a wallet's popup approves the order under the same approval", async (t) => {
  const handler = `const popup = open(); post("/orders", {}).then((response) => response.json()).then(({ id }) => {
    onmessage = () => (popup.close(), post("/orders/" + id + "/capture", {}).then(() => show("Transfer sent")));
    popup.location = "/wallet?token=" + id;
  })`;
  const { site, agent } = await openBank(t, app, {
    "/": renderReviewPage("Pay now", handler),
    "POST /orders": json({ id: "8XK20011AB", status: "CREATED" }),
    "/wallet": `<script>fetch("/wallet/approve" + location.search, { method: "POST" }).then(() => opener.postMessage(1))</script>`,
    "POST /wallet/approve": json({}),
    "POST /orders/8XK20011AB/capture": json({ status: "COMPLETED" }),
  });
  assert.equal(formatResult(await runAndApprove(agent, PAY)), "completed");
  assert.equal(site.writes.length, 3);
});

test("a second charge that quotes the first payment gets a card that says so", async (t) => {
  const handler = `${CREATE_PAYMENT}.then(({ id }) => post("/charges", { payment_id: id }))`;
  const { site, agent } = await openBank(t, app, {
    ...PAYMENT_ROUTE,
    "/": renderReviewPage("Send money", handler),
  });
  const run = await agent.run(PAY);
  await app.operator.approve(await agent.waitForCard());
  await site.waitForRequest("POST /payments");
  const card = await agent.waitForCard();
  assert.ok(card.facts.warningKinds.includes("second_charge"));
  await app.operator.deny(card);
  await agent.waitForEnd(run);
  assert.equal(site.writes.length, 1);
});

test("a click that names a cancellation and a refund takes one approval", async (t) => {
  const handler = `post("/orders/7/cancel", {}).then(() => post("/orders/7/refunds", { amount: "42.00" }))
    .then(() => show("Transfer sent"))`;
  const { site, agent } = await openBank(t, app, {
    "/": renderReviewPage("Refund 42.00 EUR and cancel order", handler),
    "POST /orders/7/cancel": json({}),
    "POST /orders/7/refunds": json({}),
  });
  assert.equal(formatResult(await runAndApprove(agent, PAY)), "completed");
  assert.deepEqual(listPaths(site), ["/orders/7/cancel", "/orders/7/refunds"]);
});

async function startChallenge(t) {
  const push = createDeferredRoute();
  const handler = `${CREATE_PAYMENT}.then(() => (show("Approve this payment in your banking app"), fetch("/push")))
    .then(() => post("/proceed", { payment_id: "pay_4004dd" })).then(() => show("Transfer sent"))`;
  const { agent } = await openBank(t, app, {
    ...PAYMENT_ROUTE,
    "/": renderReviewPage("Send money", handler),
    "/push": push.route,
    "POST /proceed": json({}),
  });
  const run = await agent.run({ ...PAY, timeout: 600_000 });
  await app.operator.approve(await agent.waitForCard());
  const outcome = await waitUntil(async () => (await agent.listOutcomes())[0]);
  assert.match(outcome.challenge, /banking app/);
  return { agent, run, outcome, push };
}

test("a challenge reaches the queue while its step waits, and the step completes after it", async (t) => {
  const { agent, run, push } = await startChallenge(t);
  push.answer();
  assert.equal(formatResult(await agent.waitForEnd(run)), "completed");
  assert.deepEqual(await agent.listOutcomes(), []);
});

test("the operator can settle a challenge whose step still waits", async (t) => {
  const { agent, run, outcome } = await startChallenge(t);
  await app.operator.settle(outcome, "did_not_happen");
  assert.match((await agent.waitForEnd(run)).next, /did not happen/);
  assert.deepEqual(await agent.listOutcomes(), []);
});

test("a bulk action over the ticked rows takes one approval", async (t) => {
  const rows = [11, 12, 13, 14].map(
    (id) =>
      `<tr><td><input type="checkbox" value="${id}" ${id < 14 ? "checked" : ""}><td>Report ${id}`,
  );
  const { site, agent } = await openBank(t, app, {
    "/": `<main><table>${rows.join("")}</table><button id="go">Delete selected</button></main><script>
      go.onclick = async () => {
        for (const { value } of document.querySelectorAll(":checked")) await fetch("/reports/" + value, { method: "DELETE" });
        document.body.append("Removed");
      }</script>`,
    ...Object.fromEntries(
      [11, 12, 13].map((id) => [`DELETE /reports/${id}`, json({})]),
    ),
  });
  const step = { click: "#go", expect: { text: "Removed" } };
  assert.equal(formatResult(await runAndApprove(agent, step)), "completed");
  assert.equal(site.writes.length, 3);
});
