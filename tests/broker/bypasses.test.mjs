// A submit stays gated when it is repeated without its control, and is never verified without evidence.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import {
  waitUntil,
  json,
  redirect,
  startApp,
  startSite,
} from "../support/index.mjs";
import {
  runAndApprove,
  openBank,
  createDeferredRoute,
  PAY,
  formatResult,
  renderReviewPage,
  SENT,
  TRANSFERS,
} from "./bank.mjs";

const app = await startApp({ after });
// Only the button's label identifies this form as a submit; its URL looks like a preview.
const ORDER = `<h1>Your order</h1><p>Total 42.00 EUR</p>
  <form method="post" action="/order/preview"><button id="go">Place order</button></form>`;
const SHOP = { "/": ORDER, "POST /order/preview": "<h1>Transfer sent</h1>" };

test("reloading the result of an approved form needs a card that says it is a repeat", async (t) => {
  const { site, agent } = await openBank(t, app, SHOP);
  await runAndApprove(agent, PAY);
  await agent.run({ history: "reload" });
  assert.match((await agent.waitForCard()).reason, /repeats/);
  assert.equal(site.writes.length, 1);
});

test("a script that presses the control, at once or on a timer, gets a card", async (t) => {
  for (const script of [
    "go.click()",
    "void setTimeout(() => go.click(), 2000)",
  ]) {
    const { site, agent } = await openBank(t, app, SHOP);
    await agent.run({ eval: script });
    assert.deepEqual(
      [(await agent.waitForCard()).script, site.writes.length],
      [script, 0],
    );
  }
});

test("a form that submits itself gets a card", async (t) => {
  const { site, agent } = await openBank(t, app, {
    ...SHOP,
    "/auto": `${ORDER}<script>onload = () => go.form.submit()</script>`,
  });
  await agent.run({ goto: `${site.url}/auto` });
  await agent.waitForCard();
  assert.equal(site.writes.length, 0);
});

for (const path of ["/orders/7/confirm", "/k/7"]) {
  test(`a GET of ${path} after an approved click is not retried after a 503`, async (t) => {
    const retrying = `fetch("${path}").then(() => fetch("${path}")).finally(() => fetch("/over"))`;
    const { site, agent } = await openBank(t, app, {
      "/": renderReviewPage("Pay now", retrying),
      [path]: json({}, 503),
    });
    await agent.run({ ...PAY, timeout: 1500 });
    await app.operator.approve(await agent.waitForCard());
    await site.waitForRequest(path);
    await waitUntil(
      async () =>
        site.listRequests("/over").length || (await agent.listCards()).length,
    );
    assert.equal(site.listRequests(path).length, 1);
  });
}

test("a GET after an approved click is not retried after a 503 that follows its step's timeout", async (t) => {
  const retrying = `fetch("/k/7").then(() => fetch("/k/7")).finally(() => fetch("/over"))`;
  const response = createDeferredRoute();
  const { site, agent } = await openBank(t, app, {
    "/": renderReviewPage("Pay now", retrying),
    "/k/7": response.route,
  });
  const run = await agent.run({ ...PAY, timeout: 1500 });
  await app.operator.approve(await agent.waitForCard());
  await site.waitForRequest("/k/7");
  await agent.waitForEnd(run);
  response.answer(json({}, 503));
  await waitUntil(
    async () =>
      site.listRequests("/over").length || (await agent.listCards()).length,
  );
  assert.equal(site.listRequests("/k/7").length, 1);
});

test("a 307 to another site needs a card of its own, even on a payment's route", async (t) => {
  const other = await startSite(t, {}, { host: "localhost" });
  const pay = `post("/payments/confirm", { payee: "Linden Bakery", amount: "42.00" }, { headers: {}, mode: "no-cors" })`;
  const hop = redirect(`${other.url}/payments/confirm`, 307);
  const { agent } = await openBank(t, app, {
    "/": renderReviewPage("Send money", pay),
    "POST /payments/confirm": hop,
  });
  await agent.run(PAY);
  await app.operator.approve(await agent.waitForCard());
  assert.match((await agent.waitForCard()).reason, /redirected/);
  assert.equal(other.writes.length, 0);
});

test("a step marked irreversible releases one request, however harmless it looks", async (t) => {
  const twice = `[1, 2].forEach(() => post("/cart/add", { sku: "7", quantity: 1 }))`;
  const { site, agent } = await openBank(t, app, {
    "/": renderReviewPage("Add to cart", twice),
  });
  await agent.run({ ...PAY, irreversible: true });
  await app.operator.approve(await agent.waitForCard());
  await agent.waitForCard();
  await site.waitForRequest("POST /cart/add");
  assert.equal(site.writes.length, 1);
});

test("during a challenge the same payment cannot go again under a fresh reference", async (t) => {
  const again = createDeferredRoute();
  const handler = `const pay = () => post("/transfers", { payee: "Linden Bakery", amount: "42.00", reference: crypto.randomUUID() });
    pay().then(() => (show("Enter the verification code we sent to your phone"), fetch("/again"))).then(pay).catch(() => fetch("/refused"))`;
  const { site, agent } = await openBank(t, app, {
    "/": renderReviewPage("Send money", handler),
    "/again": again.route,
  });
  await runAndApprove(agent, { ...PAY, timeout: 1500 });
  await waitUntil(async () => (await agent.listOutcomes())[0].challenge);
  again.answer();
  await site.waitForRequest("/refused");
  assert.deepEqual([await agent.listCards(), site.writes.length], [[], 1]);
});

test("a submit that first fetches a token is waited for, and goes on the one approval", async (t) => {
  const handler = `show("Transfer sent"); fetch("/token").then(() => setTimeout(send, 20))`;
  const { site, agent } = await openBank(t, app, {
    "/": renderReviewPage("Send money", handler),
    "/token": json({}),
  });
  assert.equal(formatResult(await runAndApprove(agent, PAY)), "completed");
  await site.waitForRequest(TRANSFERS);
  assert.deepEqual(await agent.listCards(), []);
});

test("a run's own session waits for a write that was approved and is delayed", async (t) => {
  const undo = createDeferredRoute();
  const handler = `show("Transfer sent"); events.onmessage = () => (events.close(), send())`;
  const page = `${renderReviewPage("Send money", handler)}<script>const events = new EventSource("/undo")</script>`;
  const site = await startSite(t, { "/": page, "/undo": undo.route });
  const run = await app.api.post("/v1/run", {
    steps: [{ goto: site.url }, PAY],
    waitMs: 60_000,
  });
  await app.operator.approve(
    (await app.operator.listCards()).find(
      (card) => card.session === run.session,
    ),
  );
  assert.match(
    (await app.api.post(`/v1/runs/${run.id}/wait`)).steps[1].result,
    /sent nothing/,
  );
  undo.answer(
    (_, response) =>
      void response
        .writeHead(200, { "content-type": "text/event-stream" })
        .write("data: go\n\n"),
  );
  await site.waitForRequest(TRANSFERS);
});

test("a click's write is not taken for background traffic that never varied", async (t) => {
  const page = `${renderReviewPage("Continue", `post("/k/3", { is: "go" }); show("Transfer sent")`)}<script>let n = 0;
    setInterval(() => { post("/k/3", { is: "idle" }).catch(() => {}); if (++n === 4) fetch("/chattering") }, 50)</script>`;
  const { site, agent } = await openBank(t, app, { "/": page });
  await site.waitForRequest("/chattering");
  assert.equal((await agent.run(PAY)).status, "awaiting_approval");
});

test("input in another tab cannot make a pending expectation true", async (t) => {
  const page = `${renderReviewPage("Send money", `post("/transfers", { payee: "Linden Bakery", amount: "42.00" })`)}
    <script>onstorage = () => show("Transfer sent")</script>`;
  const { site, agent } = await openBank(t, app, {
    "/": page,
    "/other": `<button onclick="localStorage.n = 1">Details</button>`,
  });
  await runAndApprove(agent, { ...PAY, timeout: 1000 });
  await waitUntil(
    async () => (await agent.listOutcomes())[0].requests[0].answer,
  );
  await agent.runOrThrow(
    { tab: { open: `${site.url}/other` } },
    { click: "button" },
  );
  assert.match((await agent.verify(10_000)).reason, /another tab/);
  await app.operator.settle((await agent.listOutcomes())[0], "happened");
  const settled = await agent.verify(100);
  assert.deepEqual(
    [settled.status, settled.method],
    ["outcome_unknown", undefined],
  );
});

test("a write that a rule allows is still unknown when it gets no answer", async (t) => {
  const { site, agent } = await openBank(t, app, {
    "/": renderReviewPage(
      "Continue",
      `post("/k/3", {}).then(() => show("Transfer sent"))`,
    ),
  });
  const run = await agent.run(PAY);
  await app.operator.approve(await agent.waitForCard(), { remember: "allow" });
  await agent.waitForEnd(run);
  site.routes["POST /k/3"] = () => undefined;
  assert.equal(
    (
      await agent.run(
        { goto: site.url },
        { click: "#go", ...SENT, timeout: 800 },
      )
    ).status,
    "outcome_unknown",
  );
  assert.equal((await agent.listOutcomes()).length, 1);
});

test("secrets in addresses and scripts reach neither the journal nor a reply", async (t) => {
  const own = await startApp(t);
  const { site, agent } = await openBank(t, own, {
    "/": `<label>Password <input type="password"></label>`,
  });
  const secrets = ["tok-4c1d9e07b2", "basic-77a0c3e1", "typed-5be2f918"];
  const steps = [
    { goto: `${site.url}/?access_token=${secrets[0]}` },
    { goto: site.url.replace("//", `//clerk:${secrets[1]}@`) },
    { eval: `void (document.querySelector("input").value = "${secrets[2]}")` },
  ];
  const run = await agent.runPlan({ steps, wake: { off: ["challenge"] } });
  assert.equal(run.status, "completed");
  await own.stop();
  const files = readdirSync(own.dataDir, {
    recursive: true,
    withFileTypes: true,
  }).filter((entry) => entry.isFile());
  const kept = [
    JSON.stringify(run),
    ...files.map((file) =>
      readFileSync(join(file.parentPath, file.name), "latin1"),
    ),
  ].join();
  assert.deepEqual(
    secrets.filter((secret) => kept.includes(secret)),
    [],
  );
});

test("a card number is a secret in any field, and is drawn as dots so that no picture holds it", async (t) => {
  const { agent } = await openBank(t, app, {
    "/": `<label>Number <input></label>`,
  });
  const run = await agent.runOrThrow({
    fill: { selector: "input", value: "4242 4242 4242 4242" },
  });
  assert.doesNotMatch(
    JSON.stringify([
      await agent.observe(),
      await app.api.get(`/v1/runs/${run.id}/plan`),
    ]),
    /4242 4242/,
  );
  const drawn = await agent.runOrThrow({
    eval: "getComputedStyle(document.querySelector('input')).webkitTextSecurity",
  });
  assert.equal(drawn.steps[0].result, "disc");
});

test("the next input waits for a late write's answer, and is not refused behind it", async (t) => {
  const saved = createDeferredRoute();
  const page = `${renderReviewPage("Send money")}<script>onload = () => post("/messages/send", { to: "sam@example.org", body: "Hello" })</script>`;
  const { site, agent } = await openBank(t, app, {
    "/": "",
    "/pay": page,
    "POST /messages/send": saved.route,
  });
  await agent.api.post("/v1/run", {
    session: agent.session,
    steps: [{ goto: `${site.url}/pay` }, { waitFor: "#go" }, PAY],
    waitMs: 1,
  });
  await app.operator.approve(await agent.waitForCard());
  await site.waitForRequest("POST /messages/send");
  saved.answer();
  await app.operator.approve(await agent.waitForCard());
  await site.waitForRequest(TRANSFERS);
});

test("a proxy's password is not taken into the stored settings", async () => {
  const policy = {
    ...(await app.operator.get("/v1/policy")),
    proxy: "http://clerk:letmein@127.0.0.1:9",
  };
  const { status, body } = await app.operator.request(
    "PUT",
    "/v1/policy",
    policy,
  );
  assert.deepEqual(
    [status, body.reason.includes("HOLDPOINT_PROXY")],
    [400, true],
  );
});

test("a script that was not stored is a handoff in the saved plan, not a gap", async (t) => {
  const { agent } = await openBank(t, app, { "/": "<h1>Home</h1>" });
  const run = await agent.runOrThrow(
    { eval: "document.title = 'Changed'" },
    { eval: "1 + 1" },
  );
  assert.deepEqual(
    (await app.api.get(`/v1/runs/${run.id}/plan`)).steps.map(Object.keys),
    [["handoff"], ["eval"]],
  );
});
