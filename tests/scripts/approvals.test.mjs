// A CDP client's inputs and scripts meet the gate, and a person's decision reaches the script.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
  redirect,
  startApp,
  startSite,
  TEST_TIMEOUT_MS,
  waitUntil,
} from "../support/index.mjs";
import {
  connectPlaywright,
  openCdpSession,
  RawClient,
  SEND_TRANSFER,
  TRANSFER_PAGE,
} from "./support.mjs";

const app = await startApp({ after });
const { operator } = app;
const CHECKOUT = `<h1>Checkout</h1><p>Total $49.00</p><form method="post" action="/orders"><label>Note <input name="note"></label><button>Place order</button></form>`;

async function openPage(t, markup, routes = {}) {
  const site = await startSite(t, {
    "/": markup,
    "POST /orders": redirect("/thanks"),
    "/thanks": "<h1>Thank you</h1>",
    ...routes,
  });
  return { site, ...(await connectPlaywright(t, app, site.url)) };
}

const waitForNoCard = (agent) =>
  waitUntil(async () => (await agent.listCards()).length === 0);

test("signing in and editing a basket need no card, and the timeline has no password", async (t) => {
  const { site, agent, browser, page } = await openPage(
    t,
    `<form method="post" action="/login"><label>Email <input name="email"></label><label>Password <input name="password" type="password"></label><button>Log in</button></form>`,
    {
      "POST /login": `<label>Quantity <select onchange="fetch('/basket/update', { method: 'POST', body: 'quantity=' + this.value })"><option>1<option>2</select></label>`,
    },
  );
  await page.getByLabel("Email").fill("buyer@aspen.example");
  await page.getByLabel("Password").pressSequentially("plover-81-marker");
  await page.evaluate(() => document.querySelector("button").click());
  await page.getByLabel("Quantity").selectOption("2");
  await site.waitForRequest("POST /basket/update");
  await browser.close();

  const { run: id } = await app.api.get(`/v1/sessions/${agent.session}`);
  const run = await agent.waitForEnd({ id });
  assert.equal(run.status, "completed");
  assert.deepEqual(
    [...new Set(run.steps.map((step) => step.title))],
    [`Go to ${site.url}/`, 'Type into "Email"', 'Type into "Password"'],
  );
  assert.doesNotMatch(
    String(await app.api.get(`/v1/runs/${id}/export.jsonl`)),
    /plover-81/,
  );
});

for (const [name, submit] of Object.entries({
  "a click": (page) => page.getByRole("button").click(),
  "a double click": (page) => page.getByRole("button").dblclick(),
  "the Enter key": (page) => page.getByLabel("Note").press("Enter"),
})) {
  test(`${name} stops before an irreversible control, and one approval sends one request`, async (t) => {
    const { site, agent, page } = await openPage(t, CHECKOUT);
    await page.getByLabel("Note").fill("Gate 4");
    const submitted = submit(page);
    const card = await agent.waitForCard();
    assert.match(card.facts.headline, /49\.00/);
    assert(card.facts.warningKinds.includes("scripted_page"));
    assert.equal(site.writes.length, 0);
    await operator.approve(card);
    await submitted;
    await page.getByText("Thank you").waitFor();
    assert.deepEqual(
      site.writes.map((write) => write.body),
      ["note=Gate+4"],
    );
    assert.deepEqual(
      [await agent.listCards(), await agent.listOutcomes()],
      [[], []],
    );
  });
}

for (const [name, markup, submit] of [
  ["a click", TRANSFER_PAGE, (page) => page.click("button")],
  [
    "a click whose request is held",
    TRANSFER_PAGE.replace("Send money", "Next"),
    (page) => page.click("button"),
  ],
  ["a script's request", TRANSFER_PAGE, (page) => page.evaluate(SEND_TRANSFER)],
  [
    "a script's request that the gate does not recognise",
    TRANSFER_PAGE,
    (page) => page.evaluate(`fetch("/x7", { method: "POST", body: "q7=1" })`),
  ],
  [
    "a script's click on a control whose request looks harmless",
    `<button onclick="window.sent = fetch('/basket/update', { method: 'POST', body: 'quantity=1' })">Place order</button>`,
    (page) => page.evaluate(`document.querySelector("button").click(), sent`),
  ],
  [
    "accepting a dialog",
    `<button onclick='confirm("Delete this account for good?") && fetch("/account", { method: "DELETE" })'>Manage</button>`,
    (page) => page.on("dialog", (dialog) => dialog.accept()).click("button"),
  ],
]) {
  test(`the denial of ${name} is an error with the operator's reason`, async (t) => {
    const { site, agent, page } = await openPage(t, markup);
    const refused = assert.rejects(
      submit(page),
      /APPROVAL_DENIED.*Wrong supplier/,
    );
    await operator.deny(await agent.waitForCard(), {
      reason: "Wrong supplier",
    });
    await refused;
    assert.equal(await page.evaluate("1 + 1"), 2);
    assert.deepEqual([site.writes, await agent.listCards()], [[], []]);
  });
}

test("a client that retries a denied click by itself raises no second card", async (t) => {
  const site = await startSite(t, { "/": TRANSFER_PAGE });
  const { agent, cdpUrl } = await openCdpSession(t, app);
  const send = await (await RawClient.connect(t, cdpUrl)).openPage(site.url);
  const { result } = await send("Runtime.evaluate", {
    expression:
      "document.querySelector('button').getBoundingClientRect().toJSON()",
    returnByValue: true,
  });
  const press = () =>
    send("Input.dispatchMouseEvent", {
      type: "mousePressed",
      button: "left",
      x: result.value.x + 5,
      y: result.value.y + 5,
    });
  const refused = assert.rejects(press().catch(press), /APPROVAL_DENIED/);
  await operator.deny(await agent.waitForCard());
  await refused;
  assert.deepEqual(await agent.listCards(), []);
});

test("a client that repeats a denied click from JavaScript raises no second card", async (t) => {
  const site = await startSite(t, {
    "/": `<style>button { position: fixed; top: 0; left: 0 }</style>${TRANSFER_PAGE}`,
  });
  const { agent, cdpUrl } = await openCdpSession(t, app);
  const send = await (await RawClient.connect(t, cdpUrl)).openPage(site.url);
  const { result } = await send("Runtime.evaluate", {
    expression: "document.querySelector('button')",
  });
  const clickFromScript = () =>
    send("Runtime.callFunctionOn", {
      objectId: result.objectId,
      functionDeclaration: "function() { this.click(); }",
    });
  const press = send("Input.dispatchMouseEvent", {
    type: "mousePressed",
    button: "left",
    x: 5,
    y: 5,
  });
  const refused = assert.rejects(
    press.catch(clickFromScript),
    /APPROVAL_DENIED/,
  );
  await operator.deny(await agent.waitForCard());
  await refused;
  assert.deepEqual([await agent.listCards(), site.writes], [[], []]);
});

test("one approval covers a click and the confirmation that it opens", async (t) => {
  const { site, agent, browser, page } = await openPage(
    t,
    `<button onclick='confirm("Are you sure?") && fetch("/account", { method: "DELETE" })'>Delete account</button>`,
  );
  const clicked = page
    .on("dialog", (dialog) => dialog.accept())
    .click("button");
  await operator.approve(await agent.waitForCard());
  await clicked;
  await browser.close();
  assert.equal(site.listRequests("DELETE /account").length, 1);
});

test("an approved click follows its control when the page has moved it", async (t) => {
  const { site, agent, page } = await openPage(t, TRANSFER_PAGE);
  const clicked = page.click("text=Send money");
  const card = await agent.waitForCard();
  await page.evaluate(`document.body.style.paddingTop = "200px"`);
  await operator.approve(card);
  await clicked;
  assert.equal(site.writes.length, 1);
});

test("a total that a script changes during the approval voids it", async (t) => {
  const { site, agent, page } = await openPage(t, CHECKOUT);
  const refused = assert.rejects(page.click("button"), /APPROVAL_STALE/);
  const card = await agent.waitForCard();
  await page.evaluate(
    `document.querySelector("p").textContent = "Total $490.00"`,
  );
  await operator.approve(card);
  await refused;
  assert.deepEqual(site.writes, []);
});

for (const [stage, label] of [
  ["before the click", "Place order"],
  ["of a held form", "Next"],
]) {
  test(`a click that times out leaves no card ${stage}, and its retry sends once`, async (t) => {
    const { site, agent, page } = await openPage(
      t,
      CHECKOUT.replace("Place order", label),
    );
    const timedOut = assert.rejects(
      page.click("button", { timeout: 3000 }),
      /Timeout/,
    );
    const first = await agent.waitForCard();
    await timedOut;
    await waitForNoCard(agent);
    await assert.rejects(operator.approve(first));
    const clicked = page.click("button");
    await operator.approve(await agent.waitForCard());
    await clicked;
    assert.equal(site.writes.length, 1);
  });
}

test("a disconnect withdraws the card, and a later request gets none", async (t) => {
  const trigger = Promise.withResolvers();
  const { site, agent, browser, page } = await openPage(
    t,
    `${TRANSFER_PAGE}<script>fetch("/news").then(() => ${SEND_TRANSFER}).catch(() => fetch("/help"))</script>`,
    { "/news": () => trigger.promise },
  );
  page.click("button").catch(() => {});
  await agent.waitForCard();
  await browser.close();
  await waitForNoCard(agent);
  trigger.resolve("");
  await site.waitForRequest("/help");
  assert.deepEqual([await agent.listCards(), site.writes], [[], []]);
});

test("a submit with no response is unknown, and blocks a retry", async (t) => {
  const { site, agent, page } = await openPage(t, TRANSFER_PAGE);
  site.routes["POST /api/transfers"] = site.createDropRoute();
  const unknown = assert.rejects(page.click("button"), /OUTCOME_UNKNOWN/);
  await operator.approve(await agent.waitForCard());
  await unknown;
  await assert.rejects(page.click("button"), /OUTCOME_(UNKNOWN|PENDING)/);
  await assert.rejects(page.evaluate(SEND_TRANSFER));
  assert.equal(site.writes.length, 1);
  await operator.settle((await agent.listOutcomes())[0], "happened");
});

test("a declared response verifies a submit, and a mock cannot stand in for it", async (t) => {
  const { site, agent, page } = await openPage(t, CHECKOUT);
  const session = await page.context().newCDPSession(page);
  const mock = Promise.withResolvers();
  await page.route("**/logo", (route) =>
    route.fulfill({ body: "mock" }).finally(mock.resolve),
  );
  site.routes["/thanks"] =
    `<script>fetch("/logo").then((response) => response.text(), () => "refused").then((text) => fetch("/receipt?logo=" + text))</script>`;
  site.routes["/receipt"] = "Receipt";
  await session.send("Holdpoint.expect", { url: "/receipt" });
  const clicked = page.click("button");
  await operator.approve(await agent.waitForCard());
  await clicked;
  assert.equal(
    (await session.send("Holdpoint.getOutcome")).outcome.state,
    "verified",
  );
  assert.equal(site.listRequests("/receipt")[0].query.get("logo"), "refused");
});

test("`Holdpoint.verify` completes a late result with no second request", async (t) => {
  const receipt = Promise.withResolvers();
  const { site, agent, page } = await openPage(
    t,
    TRANSFER_PAGE.replace("'>Send", `.then(() => fetch("/receipt"))'>Send`),
    { "/receipt": () => receipt.promise },
  );
  const session = await page.context().newCDPSession(page);
  await session.send("Holdpoint.expect", { url: "/receipt", status: 200 });
  const unknown = assert.rejects(
    page.click("button", { timeout: 0 }),
    /OUTCOME_UNKNOWN/,
  );
  await operator.approve(await agent.waitForCard());
  await unknown;
  const verifyOutcome = async (timeout) =>
    (await session.send("Holdpoint.verify", { timeout })).status;
  assert.equal(await verifyOutcome(100), "outcome_unknown");

  receipt.resolve("Receipt");
  assert.equal(await verifyOutcome(TEST_TIMEOUT_MS), "completed");
  const { outcome } = await session.send("Holdpoint.getOutcome");
  assert.equal(outcome.state, "verified");
  assert.deepEqual([site.writes.length, await agent.listOutcomes()], [1, []]);
});

test("a mandate covers a request's own values, and never a total that a script wrote", async (t) => {
  const { site, agent, page } = await openPage(
    t,
    TRANSFER_PAGE.replace('"250.00",', '"250.00", currency: "USD",'),
    {
      "/checkout": CHECKOUT.replace("$49.00", "USD 4,900.00").replace(
        "<form",
        "<p>To Aspen Timber</p><form",
      ),
    },
  );
  await operator.post("/v1/mandates", {
    site: site.url,
    payees: ["Aspen Timber"],
    currency: "USD",
    maxAmount: "300.00",
    totalAmount: "1000.00",
    expiresAt: Date.now() + 600_000,
  });
  await page.click("button");
  assert.equal(site.writes.length, 1);

  await page.goto(`${site.url}/checkout`);
  await page.evaluate(
    `document.querySelector("p").textContent = "Total USD 49.00"`,
  );
  const refused = assert.rejects(page.click("button"), /APPROVAL_DENIED/);
  const card = await agent.waitForCard();
  assert(card.facts.warningKinds.includes("scripted_page"));
  await operator.deny(card);
  await refused;
  assert.equal(site.writes.length, 1);
});
