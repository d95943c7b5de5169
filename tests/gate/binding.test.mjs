// An approval binds to what its card showed: after a blur, behind a dialog, on a canvas, and in a compressed body.
import assert from "node:assert/strict";
import { test } from "node:test";
import { app, createFillStep, openTestPage } from "../driver/page.mjs";

const SUBMIT_STEP = { click: "#submit", expect: { text: "Thanks" } };
const SEND_SCRIPT = `<script>
  const send = (body, headers) => fetch("/orders", { method: "POST", body, headers }).then(() => document.body.append("Thanks"));
  const draw = (text) => {
    const context = query("canvas").getContext("2d");
    context.clearRect(0, 0, 300, 150);
    context.fillText(text, 10, 20);
  };
  const createImageUrl = (text) => 'data:image/svg+xml,<svg xmlns="http://www.w3.org/2000/svg"><text y="15">' + text + "</text></svg>";
</script>`;
const renderButton = (body = "'{}'") =>
  `<button id="submit" onclick="send(${body})">Place order</button>`;
const renderAmountField = (onblur) =>
  `<label>Amount <input id="amount" onblur="${onblur}"></label>`;
const openPage = (t, markup) => openTestPage(t, SEND_SCRIPT + markup);

test("a fill whose separator is dropped on blur is rejected by itself", async (t) => {
  const page = await openPage(
    t,
    renderAmountField(
      "setTimeout(() => (this.value = this.value.replace(',', '') + '.00'))",
    ),
  );
  const run = await page.assertRefused(
    "VALUE_REJECTED",
    createFillStep("#amount", "7,25"),
  );
  assert.match(run.reason, /725\.00/);
});

for (const [nextInput, nextStep] of [
  ["the next fill", createFillStep("#memo", "Rent")],
  ["a click that needs a card", SUBMIT_STEP],
]) {
  test(`a value that changes on blur is rejected at ${nextInput}`, async (t) => {
    const page = await openPage(
      t,
      `${renderAmountField("this.value = Math.max(this.value, 500)")}<input id="memo">${renderButton()}`,
    );
    await page.agent.runOrThrow(createFillStep("#amount", "50"));
    const run = await page.assertRefused("VALUE_REJECTED", nextStep);
    assert.match(run.reason, /Amount.*"500"/);
    assert.deepEqual(
      [await page.agent.listCards(), page.site.writes],
      [[], []],
    );
  });
}

test("a card shows the total that leaving the field computes", async (t) => {
  const { agent, site } = await openPage(
    t,
    `<label>Seats <input onblur="fetch('/more').then(() => (query('b').textContent = '$' + this.value * 20 + '.00'))"></label>
    <p>Total <b>$20.00</b></p>${renderButton()}`,
  );
  const run = await agent.run(createFillStep("input", "3"), SUBMIT_STEP);
  const card = await agent.waitForCard();
  assert.equal(card.facts.amount, "$60.00");
  await app.operator.approve(card);
  assert.deepEqual(
    [(await agent.waitForEnd(run)).status, site.writes.length],
    ["completed", 1],
  );
});

test("Enter submits a reformatted amount in minor units on one approval", async (t) => {
  const { agent, site } = await openPage(
    t,
    `<form onsubmit="send(JSON.stringify({ amount: Math.round(amount.value * 100), currency: 'USD' })); return false">
    ${renderAmountField("this.value = Number(this.value).toFixed(2)")}<button>Pay now</button></form>`,
  );
  const run = await agent.run(createFillStep("#amount", "12.5"), {
    press: "Enter",
    expect: { text: "Thanks" },
  });
  const card = await agent.waitForCard();
  assert.equal(card.facts.amount, "12.50");
  await app.operator.approve(card);
  assert.equal((await agent.waitForEnd(run)).status, "completed");
  assert.equal(JSON.parse(site.writes[0].body).amount, 1250);
});

test("a fill keeps an inline editor and a list of suggestions open", async (t) => {
  const page = await openPage(
    t,
    `<button id="edit" onclick="editor.hidden = false; editor.focus()">Edit</button>
    <input id="editor" hidden onblur="this.hidden = true" onkeydown="event.key === 'Enter' && record(this.value)">
    <label>Version <input id="version" role="combobox" oninput="suggestions.hidden = false" onblur="suggestions.hidden = true"></label>
    <ul id="suggestions" hidden onmousedown="return false"><li role="option" onclick="record('chosen')">1.25 LTS</li></ul>`,
  );
  await page.agent.runOrThrow(
    { click: "#edit" },
    createFillStep("#editor", "9.99"),
    {
      press: "Enter",
    },
  );
  await page.agent.runOrThrow(createFillStep("#version", "1.25"), {
    click: "li",
  });
  await page.assertRecorded("9.99", "chosen");
});

test("a value that becomes a tag on blur is kept", async (t) => {
  const page = await openPage(
    t,
    `<p><input id="to" onblur="this.before(this.value); this.value = ''"></p><input id="memo">`,
  );
  await page.agent.runOrThrow(
    createFillStep("#to", "clerk@example.test"),
    createFillStep("#memo", "Hello"),
  );
  assert.match(await page.readSnapshot(), /clerk@example\.test/);
});

for (const [description, bodyScript, expectedReason] of [
  [
    "another amount in a body that is compressed with no header",
    `await new Response(new Blob(['{&quot;amount&quot;:300}']).stream().pipeThrough(new CompressionStream('deflate'))).arrayBuffer()`,
    /is for 300/,
  ],
  ["a binary body", "new Uint8Array([8, 150, 1, 255])", /cannot be read/],
]) {
  test(`${description} gets a second card`, async (t) => {
    const { agent, site } = await openPage(
      t,
      `<p>Total $30.00</p><button id="submit" onclick="(async () => send(${bodyScript}))()">Place order</button>`,
    );
    await agent.run(SUBMIT_STEP);
    await app.operator.approve(await agent.waitForCard());
    assert.match((await agent.waitForCard()).reason, expectedReason);
    assert.deepEqual(site.writes, []);
  });
}

const renderDialog = (markup) =>
  `<dialog>${markup}</dialog><script>query("dialog").showModal()</script>`;
const createTickScript = (statement) =>
  `{ let seconds = 59; const tick = () => { ${statement}; seconds-- }; tick(); setInterval(tick, 1000) }`;

for (const [description, markup, changeScript, isVoided] of [
  [
    "a total behind a dialog with its own price",
    `<dl><dt>Amount due<dd>£80.00</dl>${renderDialog(`<p>Gift wrap £2.00</p>${renderButton()}`)}`,
    `query("dd").textContent = "£800.00"`,
    true,
  ],
  [
    "a total on a canvas",
    `<canvas></canvas>${renderButton()}<script>draw("Total $30.00")</script>`,
    `draw("Total $80.00")`,
    true,
  ],
  [
    "a total in an image",
    `<p>Total <img width="90" height="20"></p>${renderButton()}<script>query("img").src = createImageUrl("$30")</script>`,
    `query("img").src = createImageUrl("$80")`,
    true,
  ],
  [
    "a booked time beside the main content that moves like a countdown",
    `<main><p>Total $30.00</p>${renderButton()}</main><aside>Train at <b>10:47</b></aside>`,
    `query("b").textContent = "10:44"`,
    true,
  ],
  [
    "a countdown in unknown words",
    `<p>Pospiesz się <b>09:59</b></p><p>Total $30.00</p>${renderButton()}`,
    createTickScript(`query("b").textContent = "09:" + (seconds - 1)`),
    false,
  ],
  [
    "a countdown on a canvas",
    `<canvas></canvas><p>Total $30.00</p>${renderButton()}`,
    createTickScript(`draw("09:" + seconds)`),
    false,
  ],
  [
    "a toast behind a dialog",
    `<p>Total $30.00</p><div role="status"></div>${renderDialog(`<p>Gift wrap $2.00</p>${renderButton()}`)}`,
    `query("div").textContent = "Ann just saved $3.00"`,
    false,
  ],
]) {
  test(`${description} ${isVoided ? "voids" : "does not void"} the approval`, async (t) => {
    const page = await openPage(
      t,
      `${markup}<script>onChange(() => { ${changeScript} })</script>`,
    );
    const run = await page.agent.run(SUBMIT_STEP);
    const card = await page.agent.waitForCard();
    await page.change();
    await app.operator.approve(card);
    const { status, code } = await page.agent.waitForEnd(run);
    assert.deepEqual(
      [code ?? status, page.site.writes.length],
      isVoided ? ["APPROVAL_STALE", 0] : ["completed", 1],
    );
  });
}
