// What the operator types in a take-over reaches no journal row, card, export or agent reply.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { waitUntil, json, startSite } from "../support/index.mjs";
import {
  assertAbsentFromJournal,
  assertCovered,
  exportRun,
  MARKER_STYLE,
} from "../support/leaks.mjs";
import { KEY, startWindow } from "./window.mjs";

const app = await startWindow({ after });
const FIRST_FIELD_STYLE = `style="position: absolute; left: 100px; top: 100px; width: 300px; height: 40px"`;

/** Opens `routes["/"]`, takes the session over at a handoff, and focuses the first field. */
async function takeOver(t, routes) {
  const site = await startSite(t, routes);
  const agent = await app.createAgent(t);
  const run = await agent.run(
    { goto: site.url },
    { handoff: "Please continue" },
  );
  await app.waitForText("Please continue");
  await app.click("Take over");
  await waitUntil(() => app.find("Keys go to the page"));
  await app.pointAtPage(200, 120);
  const handBack = async () => {
    await app.operator.post(`/v1/sessions/${agent.session}/control`, {
      command: "hand_back",
    });
    return agent.waitForEnd(run);
  };
  return { site, agent, handBack };
}

const paste = (text) =>
  app.execute(
    (pasted) => document.execCommand("insertText", false, pasted),
    text,
  );

test("a transfer's card shows the typed amount and payee, and nothing else that was typed", async (t) => {
  const { site, agent, handBack } = await takeOver(t, {
    "/": `${MARKER_STYLE}<h1 class="public">New transfer</h1><form method="post" action="/transfers">
      <input name="payee" ${FIRST_FIELD_STYLE}><input name="amount"><input class="secret" name="memo"><input class="secret" name="x7">
      <button>Send money</button></form>`,
    "POST /transfers": "Sent",
  });
  await paste("Linden Bakery");
  await app.press(KEY.tab);
  await app.type("125.50");
  await app.press(KEY.tab);
  await paste("walrus");
  await app.press(KEY.tab);
  await app.type("7q41");
  await app.press(KEY.enter);
  const card = await waitUntil(
    async () =>
      (await agent.listCards()).find(({ picture: screenshot }) => screenshot),
    "the card's screenshot",
  );
  assert.deepEqual(
    [card.facts.amount, card.facts.payee],
    ["125.50", "Linden Bakery"],
  );
  await assertCovered(t, app, card.picture);
  await app.operator.approve(card);
  assert.equal(
    (await site.waitForRequest("POST /transfers")).body,
    "payee=Linden+Bakery&amount=125.50&memo=walrus&x7=7q41",
  );
  const run = await handBack();
  assert.doesNotMatch(
    JSON.stringify([card, run, await agent.listOutcomes()]) +
      (await exportRun(app, run.id)),
    /walrus|7q41/,
  );
  assertAbsentFromJournal(app, /walrus|7q41/);
  await app.clearQueue();
});

test("typed values stay masked after the hand-back, and equal page text does not", async (t) => {
  const onInput = `console.error(this.value); fetch('/suggest?q=' + this.value); echo.textContent = digits.value`;
  const { site, agent, handBack } = await takeOver(t, {
    "/": `${MARKER_STYLE}<form method="post" action="/pay"><p class="public">Total 49.00 EUR, for a <b>guest</b></p>
      <input class="secret" id="word" name="a1" ${FIRST_FIELD_STYLE} oninput="${onInput}">
      <input class="secret" id="digits" name="a2" oninput="${onInput}"><button>Pay now</button></form><p class="secret" id="echo"></p>`,
    "/suggest": ({ query }) => json({ echo: query.get("q") }),
    "POST /pay": "Paid",
  });
  await app.type("guest");
  await app.press(KEY.tab);
  await app.type("860417");
  await site.waitForRequest("/suggest", 11);
  const handoff = await handBack();

  const path = `/v1/sessions/${agent.session}`;
  const { snapshot } = await agent.observe();
  assert.deepEqual(snapshot.match(/guest|860417/g), ["guest"]);
  const read = await agent.runOrThrow(
    { read: { name: "word", selector: "#word", as: "value" } },
    { screenshot: "page" },
  );
  await assertCovered(t, app, read.screenshots[0].picture);
  const script = await agent.runOrThrow({
    eval: "word.value + ' ' + digits.value",
  });
  const network = await app.api.get(`${path}/network`);
  const response = await app.api.request(
    "GET",
    `${path}/network/${network.findLast(({ url }) => url.includes("/suggest")).seq}`,
  );
  const replies = [
    handoff,
    read,
    script,
    network,
    response,
    await app.api.get(`${path}/console`),
  ];
  assert.doesNotMatch(JSON.stringify(replies), /gues|\b8604/);

  const payment = await agent.run({
    click: "button",
    expect: { text: "Paid" },
  });
  const card = await agent.waitForCard();
  assert.doesNotMatch(
    JSON.stringify([card.facts.fields, card.requests]),
    /guest|860417/,
  );
  await app.operator.approve(card);
  assert.equal((await agent.waitForEnd(payment)).status, "completed");
  assert.equal(
    (await site.waitForRequest("POST /pay")).body,
    "a1=guest&a2=860417",
  );
  assertAbsentFromJournal(app, /\b86041|[="]gues/);
});
