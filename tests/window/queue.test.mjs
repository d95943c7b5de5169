import assert from "node:assert/strict";
import { after, beforeEach, test } from "node:test";
import { waitUntil, json, startSite } from "../support/index.mjs";
import { renderPostingPage, SEND, renderTransferPage } from "./pages.mjs";
import { KEY, startWindow } from "./window.mjs";

const app = await startWindow({ after });
await app.resize(1024, 640);
beforeEach(async () => {
  await app.pointAt(400, 20, { hover: true });
  await app.clearQueue();
});

async function raiseCard(
  t,
  page,
  { name = "Bookkeeper", routes, step = SEND } = {},
) {
  const site = await startSite(t, { "/": page, ...routes });
  const agent = await app.createAgent(t, { agent: name });
  return { site, agent, run: await agent.run({ goto: site.url }, step) };
}

const COMPANY_NAMES =
  "Alder Birch Cedar Elm Fir Hazel Larch Maple Oak Pine Rowan Yew".split(" ");

/** Raises a card in each of `count` sessions, each with its own payee and amount. */
async function raiseTransfers(t, count) {
  const transfers = [];
  for (const name of COMPANY_NAMES.slice(0, count)) {
    const payee = `${name} Timber`;
    const amount = `${101 + transfers.length}.00`;
    const card = await raiseCard(t, renderTransferPage(payee, amount), {
      name: `${name} agent`,
    });
    transfers.push({ ...card, payee, amount });
  }
  return transfers;
}

const getLiveAddress = () =>
  app.execute(() => document.querySelector("[name=address]")?.value);

/** Waits until the card of `transfer` is armed, beside its own page. */
async function waitUntilSelected({ payee, amount, site }) {
  await waitUntil(() => app.find(`Approve ${amount}`), `the card of ${payee}`);
  assert.match(await app.getCardText(), new RegExp(payee));
  assert.equal(await getLiveAddress(), `${site.url}/`);
}

const isDenied = (index) => index % 4 === 1;

async function assertDecisions(transfers) {
  for (const [index, { agent, run, site, amount }] of transfers.entries()) {
    const { status, code } = await agent.waitForEnd(run);
    assert.equal(
      code ?? status,
      isDenied(index) ? "APPROVAL_DENIED" : "completed",
    );
    assert.deepEqual(
      site.writes.map(({ body }) => JSON.parse(body).amount),
      isDenied(index) ? [] : [amount],
    );
  }
  await app.waitForText("Nothing is waiting");
}

test("a queue of 12 is cleared with the mouse, and no card comes under the pointer", async (t) => {
  const transfers = await raiseTransfers(t, 12);
  await app.waitForText("12 waiting");
  await app.assertAccessible();
  const isDecisionAt = ({ x, y }) =>
    app.execute(
      (left, top) =>
        Boolean(
          document.elementFromPoint(left, top).closest(".decision-buttons"),
        ),
      x,
      y,
    );
  for (const [index, transfer] of transfers.entries()) {
    await waitUntilSelected(transfer);
    const point = await app.pointAtControl(
      isDenied(index) ? "Deny" : "Approve",
    );
    await app.pointAt(point.x, point.y);
    await waitUntil(
      async () =>
        (await app.getCardText()).includes(
          isDenied(index) ? "Denied" : "Verified",
        ),
      "the result",
    );
    assert.equal(await isDecisionAt(point), false);
    if (index === transfers.length - 1) break;
    const nextPoint = await app.pointAtControl("Next:");
    await app.pointAt(nextPoint.x, nextPoint.y);
    assert.equal(await isDecisionAt(nextPoint), false);
  }
  await assertDecisions(transfers);
});

test("a queue of 12 is cleared with the keyboard", async (t) => {
  const transfers = await raiseTransfers(t, 12);
  for (const [index, transfer] of transfers.entries()) {
    await waitUntilSelected(transfer);
    await app.press(KEY.control, KEY.shift, isDenied(index) ? "d" : "a");
  }
  await assertDecisions(transfers);
});

test("cards and sessions select each other, and the keys decide only the card beside the live page", async (t) => {
  const [first, second, third] = await raiseTransfers(t, 3);
  await app.createAgent(t, { agent: "Bystander" });
  await waitUntilSelected(first);
  await app.press(KEY.control, KEY.down);
  await waitUntilSelected(second);
  await app.press(KEY.control, KEY.up);
  await app.press(KEY.control, KEY.up);
  await waitUntilSelected(third);
  await app.click("Waiting: Alder Timber");
  await waitUntilSelected(first);

  await app.click("Session of Bystander");
  await app.waitForText("3 waiting in other sessions");
  await app.press(KEY.control, KEY.shift, "a");
  await app.click("Session of Birch agent");
  await waitUntilSelected(second);
  await app.click("History");
  await app.press(KEY.control, KEY.shift, "a");
  await app.click("Live");
  await waitUntilSelected(second);
  assert.equal((await app.operator.get("/v1/approvals")).length, 3);

  await app.press(KEY.control, KEY.shift, "a");
  assert.equal((await second.agent.waitForEnd(second.run)).status, "completed");
  assert.deepEqual(
    [first, second, third].map(({ site }) => site.writes.length),
    [0, 1, 0],
  );
});

test("a repeat needs a second step, and its card fits in the smallest window", async (t) => {
  const { site, agent, run } = await raiseCard(
    t,
    renderTransferPage("Aspen Timber", "48,200.00"),
  );
  await app.click("Approve 48,200.00");
  await agent.waitForEnd(run);
  const repeat = await agent.run({ goto: site.url }, SEND);
  await waitUntil(() => app.find("Send it again"));
  await waitUntil(() =>
    app.execute(() => Boolean(document.querySelector(".card .screenshot img"))),
  );
  assert.deepEqual(
    await app.execute(() =>
      [...document.querySelectorAll(".card .scroll-area")].filter(
        (element) => element.scrollHeight > element.clientHeight,
      ),
    ),
    [],
  );
  await app.assertAccessible();

  await app.press(KEY.control, KEY.shift, "a");
  assert(!(await app.find("Approve")));
  await app.press(" ");
  await waitUntil(() => app.find("Approve"));
  assert.equal(site.writes.length, 1);
  await app.press(KEY.control, KEY.shift, "a");
  assert.equal((await agent.waitForEnd(repeat)).status, "completed");
  assert.equal(site.writes.length, 2);
});

test("a page that disagrees with its request needs a second step", async (t) => {
  const page = renderPostingPage(
    "Go",
    "/transfers",
    { payee: "Aspen Timber", amount: "900.00", currency: "EUR" },
    "<p>Total 9.00 EUR</p>",
  );
  const { site } = await raiseCard(t, page);
  await app.waitForText("The page shows 9.00 EUR");
  await waitUntil(() => app.find("Deny"));
  assert(!(await app.find("Approve")));
  await app.click("Send it, although the page differs");
  await app.click("Approve 900.00");
  await site.waitForRequest("POST /transfers");
});

test("an unknown outcome shows its response when that arrives", async (t) => {
  const response = Promise.withResolvers();
  await raiseCard(t, renderTransferPage("Aspen Timber", "7.00"), {
    step: { ...SEND, timeout: 1500 },
    routes: { "POST /transfers": () => response.promise },
  });
  await app.click("Approve");
  await app.waitForText("Response No response");
  response.resolve(json({ ok: true }));
  await app.waitForText("Response Status 200");
  await app.click("Verify");
  await waitUntil(async () => (await app.getCardText()).includes("Verified"));
});
