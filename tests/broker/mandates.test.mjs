// docs/mandates.md, judged by what the bank receives.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
  html,
  json,
  startApp,
  startSite,
  waitUntil,
} from "../support/index.mjs";
import { formatResult, TRANSFERS } from "./bank.mjs";

const sharedApp = await startApp({ after });

const SUPPLIER = "Aspen Timber";
/** A URL that holds a payment would need approval itself, so each form is opened by its index here. */
const formValues = [];
const renderForm = (
  values,
) => `<h1>New transfer</h1><form method="post" action="/transfers">
  ${Object.entries(values)
    .map(
      ([name, value]) =>
        `<label>${name} <input name="${name}" value="${value}"></label>`,
    )
    .join("")}
  <button>Send money</button></form>`;

const startBank = (t, routes) =>
  startSite(t, {
    "/": ({ query }) => renderForm(formValues[query.get("form")]),
    [TRANSFERS]: html("<h1>Transfer sent</h1><p>Order number 70412</p>"),
    ...routes,
  });

const buildPayment = (amount, reference, payee = SUPPLIER) => ({
  payee,
  amount,
  currency: "EUR",
  reference,
});

const buildLimit = (site, more) => ({
  site: site.url,
  payees: [SUPPLIER],
  currency: "EUR",
  maxAmount: "100.00",
  totalAmount: "150.00",
  expiresAt: Date.now() + 600_000,
  ...more,
});

/** Ports are reused, so the limit is revoked after test `t`. */
async function createLimit(t, app, site) {
  const { id } = await app.operator.post("/v1/mandates", buildLimit(site));
  t.after(() =>
    app.operator.call("DELETE", `/v1/mandates/${id}`).catch(() => {}),
  );
  return id;
}

const buildSteps = (site, payment) => [
  { goto: `${site.url}/?form=${formValues.push(payment) - 1}` },
  { click: "button", expect: { text: "Transfer sent" } },
];

/** Pays, denies any card, and returns "covered" or what the card says was missed. */
async function tryPayment(agent, site, payment) {
  const run = await agent.run(...buildSteps(site, payment));
  if (run.status === "completed") return "covered";
  assert.equal(run.status, "awaiting_approval", run.reason);
  const card = await agent.waitForCard();
  await agent.operator.deny(card);
  await agent.waitForEnd(run);
  return card.mandateMiss ?? card.stage;
}

const listAmounts = (site) =>
  site.writes.map(({ body }) => new URLSearchParams(body).get("amount"));

test("a spending limit holds across a kill, and its revocation across another", async (t) => {
  const app = await startApp(t);
  const site = await startBank(t);
  const id = await createLimit(t, app, site);
  const restart = async () => {
    await app.stop("SIGKILL");
    return (await app.start()).createAgent();
  };
  let agent = await app.createAgent();
  assert.match(
    await tryPayment(agent, site, buildPayment("100.01", "A")),
    /maximum of 100\.00 EUR/,
  );
  assert.match(
    await tryPayment(
      agent,
      site,
      buildPayment("5.00", "B", "\u0410spen Timber"),
    ),
    /payees/,
  );
  assert.equal(
    await tryPayment(agent, site, buildPayment("90.00", "C", " aspen  timber")),
    "covered",
  );
  agent = await restart();
  assert.match(
    await tryPayment(agent, site, buildPayment("60.01", "D")),
    /Only 60\.00 EUR remains/,
  );
  await app.operator.call("DELETE", `/v1/mandates/${id}`);
  agent = await restart();
  assert.equal(
    await tryPayment(agent, site, buildPayment("60.00", "E")),
    "before_input",
  );
  await app.operator.post(`/v1/mandates/${id}/restore`);
  assert.equal(
    await tryPayment(agent, site, buildPayment("60.00", "F")),
    "covered",
  );
  const mandate = (await app.operator.get("/v1/mandates")).find(
    (view) => view.id === id,
  );
  assert.deepEqual(
    [mandate.status, mandate.spentAmount],
    ["exhausted", "150.00"],
  );
  assert.deepEqual(listAmounts(site), ["90.00", "60.00"]);
});

test("five sessions at once spend no more than the total", async (t) => {
  const site = await startBank(t);
  await createLimit(t, sharedApp, site);
  const results = await Promise.all(
    ["A", "B", "C", "D", "E"].map(async (reference) =>
      tryPayment(
        await sharedApp.createAgent(t),
        site,
        buildPayment("40.00", reference),
      ),
    ),
  );
  assert.equal(
    results.filter((result) => result === "covered").length,
    3,
    String(results),
  );
  assert.equal(site.writes.length, 3);
});

test("a click that goes ahead under a limit cannot submit by a GET", async (t) => {
  const site = await startBank(t, {
    "/": `<p>To ${SUPPLIER}, 42.00 EUR</p><button onclick="fetch('/x/7').then(() => (out.textContent = 'Transfer sent'))">Send money</button><p id="out">`,
    "/x/7": json({}),
  });
  await createLimit(t, sharedApp, site);
  assert.notEqual(
    await tryPayment(await sharedApp.createAgent(t), site, {}),
    "covered",
  );
  assert.equal(site.listRequests("/x/7").length, 0);
});

test("a form with no method is covered if its script posts it, and held if it navigates", async (t) => {
  const renderPlainForm = (attributes, reference) =>
    renderForm(buildPayment("10.00", reference)).replace(
      'method="post" action="/transfers"',
      attributes,
    );
  const postForm = `fetch('/transfers', { method: 'POST', body: new URLSearchParams(new FormData(this)) })
    .then(() => this.append('Transfer sent')); return false`;
  const site = await startBank(t, {
    "/scripted": renderPlainForm(`onsubmit="${postForm}"`, "A"),
    "/plain": renderPlainForm('action="/x"', "B"),
    "/popup": `<p>To ${SUPPLIER}, 10.00 EUR</p><form action="/x" target="_blank"><button>Send money</button></form>`,
    "/x": "Transfer sent",
  });
  await createLimit(t, sharedApp, site);
  const submitForm = async (path) => {
    const agent = await sharedApp.createAgent(t);
    const pay = { click: "button", expect: { text: "Transfer sent" } };
    return (await agent.run({ goto: site.url + path }, pay)).status;
  };
  assert.equal(await submitForm("/scripted"), "completed");
  assert.equal(await submitForm("/plain"), "awaiting_approval");
  assert.equal(await submitForm("/popup"), "awaiting_approval");
  assert.deepEqual(listAmounts(site), ["10.00"]);
  assert.equal(site.listRequests("/x").length, 0);
});

test("3-D Secure follows a covered payment with no card, and a second charge gets one", async (t) => {
  const renderStage = (action, name, value) =>
    `<form method="post" action="${action}"><input type="hidden" name="${name}" value="${value}"></form><script>document.forms[0].submit()</script>`;
  const site = await startBank(t, {
    [TRANSFERS]: renderStage("/issuer", "creq", "eyJjIjoyfQ"),
    "POST /issuer": renderStage("/return", "cres", "eyJjIjozfQ"),
    "POST /return": "Transfer sent",
  });
  const id = await createLimit(t, sharedApp, site);
  const agent = await sharedApp.createAgent(t);
  const listPaths = () => site.writes.map(({ path }) => path);
  assert.equal(
    await tryPayment(agent, site, buildPayment("40.00", "A")),
    "covered",
  );
  assert.deepEqual(listPaths(), ["/transfers", "/issuer", "/return"]);

  site.routes[TRANSFERS] = renderStage("/charges", "amount", "41.00");
  assert.notEqual(
    await tryPayment(agent, site, buildPayment("41.00", "B")),
    "covered",
  );
  assert.deepEqual(listPaths().slice(3), ["/transfers"]);
  const mandates = await sharedApp.operator.get("/v1/mandates");
  assert.equal(mandates.find((view) => view.id === id).spentAmount, "81.00");
});

test("a batch step takes one decision, and its struck line is not paid", async (t) => {
  const site = await startBank(t);
  const agent = await sharedApp.createAgent(t);
  const payments = ["10.00", "20.00", "30.00"].map((amount, index) =>
    buildPayment(amount, `INV-${index}`),
  );
  const run = await agent.run(
    { batch: { site: site.url, payments } },
    ...buildSteps(site, payments[0]),
    ...buildSteps(site, payments[2]),
  );
  const card = await agent.waitForCard();
  assert.deepEqual(
    [run.card, card.batch.totals],
    [card.id, [{ amount: "60.00", currency: "EUR" }]],
  );
  await assert.rejects(
    agent.operator.approve(card, { struckLines: [3] }),
    /400.*has 3 lines/,
  );
  await assert.rejects(
    agent.operator.approve(card, { struckLines: [0, 1, 2] }),
    /400.*no line/,
  );
  await agent.operator.approve(card, { struckLines: [1] });
  const ended = await agent.waitForEnd(run);
  assert.deepEqual(
    [ended.status, ended.steps[0].result.struckLines],
    ["completed", [1]],
  );
  assert.match(
    await tryPayment(agent, site, payments[1]),
    /Line 2 of the batch was struck/,
  );
  assert.match(await tryPayment(agent, site, payments[0]), /already used/);
  assert.deepEqual(
    (await agent.api.get(`/v1/batches/${card.id}`)).usedLines,
    [0, 2],
  );
  assert.deepEqual(listAmounts(site), ["10.00", "30.00"]);

  const { rows, totals } = await waitUntil(async () => {
    const page = await agent.operator.get(`/v1/ledger?text=${site.port}+70412`);
    return page.rowCount === 2 && page;
  }, "both confirmations");
  assert.deepEqual(totals, [
    { currency: "EUR", confirmedAmount: "40.00", unconfirmedAmount: "0.00" },
  ]);
  assert.equal(rows[0].receipt.decider, "mandate");
  assert.ok(rows.every((row) => row.confirmation.screenshot));

  // The batch's own receipt omits the struck line, and is not counted beside its payments.
  const ledger = await agent.operator.get(`/v1/ledger?text=${site.url}`);
  const batchRow = ledger.rows.find((row) => row.receipt.card.id === card.id);
  assert.deepEqual(batchRow.money, { amount: "40.00", currency: "EUR" });
  assert.deepEqual(ledger.totals, totals);

  await agent.operator.post(`/v1/sessions/${agent.session}/control`, {
    command: "stop",
  });
  assert.equal(
    (await agent.api.get(`/v1/batches/${card.id}`)).status,
    "refused",
  );
});

test("a batch flags the payments that had cards of their own, also after a restart", async (t) => {
  const app = await startApp(t);
  const site = await startBank(t, {
    [TRANSFERS]: ({ body }) =>
      body.includes("AT-3")
        ? json({ error: "The account is closed" }, 422)
        : html("<h1>Transfer sent</h1>"),
  });
  const otherSite = await startBank(t);
  const paid = buildPayment("10.00", "AT-1");
  const denied = buildPayment("11.00", "AT-2");
  const refused = buildPayment("12.00", "AT-3");
  const paidElsewhere = buildPayment("13.00", "AT-4");
  const agent = await app.createAgent();
  for (const [bank, payment] of [
    [site, paid],
    [site, refused],
    [otherSite, paidElsewhere],
  ]) {
    const run = await agent.run(...buildSteps(bank, payment));
    assert.equal(run.status, "awaiting_approval", run.reason);
    await app.operator.approve(await agent.waitForCard());
    const { status } = await agent.waitForEnd(run);
    assert.equal(status, payment === refused ? "failed" : "completed");
  }
  await tryPayment(agent, site, denied);
  await app.stop();
  const nextAgent = await (await app.start()).createAgent();
  const payments = [
    paid,
    buildPayment("10.00"),
    buildPayment("10.00", "AT-5"),
    denied,
    refused,
    paidElsewhere,
  ];
  await nextAgent.run({ batch: { site: site.url, payments } });
  const { lines } = (await nextAgent.waitForCard()).batch;
  assert.deepEqual(
    lines.map(({ flags }) => flags.includes("already_paid")),
    [true, true, false, false, false, false],
  );
});

test("a denied batch fails its step with the operator's reason", async (t) => {
  const agent = await sharedApp.createAgent(t);
  const run = await agent.run({
    batch: {
      site: "https://bank.example",
      payments: [buildPayment("1.00", "A")],
    },
  });
  await agent.operator.deny(await agent.waitForCard(), {
    reason: "Not this week.",
  });
  const ended = await agent.waitForEnd(run);
  assert.equal(formatResult(ended), "failed APPROVAL_DENIED");
  assert.match(ended.reason, /Not this week/);
});

test("invalid input names its field and creates nothing", async (t) => {
  const site = { url: "https://invalid-input.example" };
  const invalidLimits = [
    { maxAmount: "-1" },
    { maxAmount: "1,000.00" },
    { maxAmount: 100 },
    { totalAmount: "0" },
    { totalAmount: "1.001" },
    { currency: "EURO" },
    { payees: [] },
    { payees: [" "] },
    { payees: ["Aspen\u202e"] },
    { expiresAt: Date.now() - 1 },
    { maxCount: 0 },
    { maxTotal: "5" },
    { site: "https://bank.example/pay" },
  ];
  for (const change of invalidLimits) {
    const { status, body } = await sharedApp.operator.request(
      "POST",
      "/v1/mandates",
      buildLimit(site, change),
    );
    assert.equal(status, 400, JSON.stringify(change));
    assert.match(body.reason, new RegExp(Object.keys(change)[0]));
  }
  const agent = await sharedApp.createAgent(t);
  const invalidLists = [
    [],
    [buildPayment("1e3", "A")],
    Array(1001).fill(buildPayment("1.00", "A")),
  ];
  for (const payments of invalidLists) {
    const request = { session: agent.session, site: site.url, payments };
    const { status, body } = await agent.api.request(
      "POST",
      "/v1/batches",
      request,
    );
    assert.deepEqual([status, /payments/.test(body.reason)], [400, true]);
  }
  assert.deepEqual(await agent.listCards(), []);
  assert.ok(
    (await sharedApp.operator.get("/v1/mandates")).every(
      (view) => view.site !== site.url,
    ),
  );
});
