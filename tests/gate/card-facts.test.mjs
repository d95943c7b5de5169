// A card lists what is bought and what was edited, and survives a change that cannot affect the submit.
import assert from "node:assert/strict";
import { test } from "node:test";
import { app, createFillStep, openTestPage } from "../driver/page.mjs";

const SUBMIT_STEP = { click: "#submit", expect: { text: "Thanks" } };
const SEND_SCRIPT = `<script>
  const send = (path) => fetch(path, { method: "POST", body: "{}" }).then(() => document.body.append("Thanks"));
</script>`;

test("a card lists edits against the values that a script filled in", async (t) => {
  const { agent } = await openTestPage(
    t,
    `<h1>Noor Haddad</h1><form method="post" action="/people/4">
    <label>Desk <input id="desk" name="desk"></label><label>Floor <input id="floor" name="floor" value="2"></label>
    <label>Team <select id="team" name="team"><option>Legal<option>Support<option>Sales</select></label>
    <label><input id="remote" name="remote" type="checkbox" checked> Remote</label>
    <fieldset><legend>Shift</legend><label><input type="radio" name="shift" value="e" checked> Early</label>
    <label><input id="late" type="radio" name="shift" value="l"> Late</label></fieldset>
    <button id="submit">Save</button></form><script>desk.value = "A7"; team.value = "Support"</script>`,
  );
  await agent.run(
    createFillStep("#desk", "B2"),
    createFillStep("#floor", "3"),
    createFillStep("#floor", "2"),
    { select: { selector: "#team", value: "Sales" } },
    { click: "#remote" },
    { click: "#late" },
    SUBMIT_STEP,
  );
  assert.deepEqual((await agent.waitForCard()).facts.changes, [
    { label: "Desk", before: "A7", after: "B2" },
    { label: "Team", before: "Support", after: "Sales" },
    { label: "Remote", before: "on", after: "off" },
    { label: "Shift", before: "Early", after: "Late" },
  ]);
});

test("a card lists a table's items, and outlives a button that only shows more", async (t) => {
  const { agent, site } = await openTestPage(
    t,
    `${SEND_SCRIPT}<h1>Review</h1><table><tr><th>Product<th>Qty<th>Price<tr><td>Mug<td>3<td>$12.00</table>
    <div><button type="button" id="toggle">Show details</button></div><p>Total $12.00</p>
    <button id="submit" onclick="toggle.remove(); send('/orders')">Continue</button>`,
  );
  const run = await agent.run(SUBMIT_STEP);
  const card = await agent.waitForCard();
  assert.deepEqual(card.facts.items, [
    { name: "Mug", quantity: 3, price: "$12.00" },
  ]);
  await app.operator.approve(card);
  assert.deepEqual(
    [(await agent.waitForEnd(run)).status, site.writes.length],
    ["completed", 1],
  );
});

test("a card takes a total, a name and a recipient from the headers of a table", async (t) => {
  const order = await openTestPage(
    t,
    `${SEND_SCRIPT}<h1>Review</h1><table><tr><th>Plan<th>Net<th>Total<tr><td>Hosting<td>€20.00<td>€23.80</table>
    <button id="submit" onclick="send('/orders')">Place order</button>`,
  );
  await order.agent.run(SUBMIT_STEP);
  const { facts } = await order.agent.waitForCard();
  assert.deepEqual([facts.amount, facts.items[0].name], ["€23.80", "Hosting"]);

  const outbox = await openTestPage(
    t,
    `${SEND_SCRIPT}<h1>Outbox</h1><table><tr><th>From<th>To<th>Subject<th>
    <tr><td>sales@example.com<td>office@example.com<td>Offer<td><button>Send</button>
    <tr><td>sales@example.com<td>depot@example.com<td>Recall<td><button id="submit">Send</button></table>`,
  );
  await outbox.agent.run(SUBMIT_STEP);
  assert.match(
    (await outbox.agent.waitForCard()).facts.headline,
    /^Send “Recall” to depot@example\.com /,
  );
});

for (const [ownButton, expectedCount] of [
  ["", 1],
  ["<button>Apply</button>", 0],
]) {
  test(`a button beside a form lists its edits ${expectedCount ? "if" : "unless"} the form ${expectedCount ? "lacks" : "has"} a button of its own`, async (t) => {
    const { agent } = await openTestPage(
      t,
      `${SEND_SCRIPT}<section><header><h1>Depot</h1><button id="submit" onclick="send('/depots/4')">Save</button></header>
      <form><label>Desk <input id="desk" name="desk" value="A7"></label>${ownButton}</form></section>`,
    );
    await agent.run(createFillStep("#desk", "B2"), SUBMIT_STEP);
    const { facts } = await agent.waitForCard();
    assert.equal(facts.changes.length, expectedCount);
  });
}

test("a dialog that only asks whether to go on is about the row that opened it last", async (t) => {
  const { agent } = await openTestPage(
    t,
    `${SEND_SCRIPT}<h1>Contracts</h1><table>
    <tr><td>Lease<td><button id="first" onclick="question.showModal()">Delete</button>
    <tr><td>Permit<td><button id="second" onclick="question.showModal()">Delete</button></table>
    <dialog id="question"><p>Are you sure?</p><button id="cancel" onclick="question.close()">Cancel</button>
    <button id="submit" onclick="send('/contracts/2/delete')">Yes</button></dialog>`,
  );
  await agent.run(
    { click: "#first" },
    { click: "#cancel" },
    { click: "#second" },
    SUBMIT_STEP,
  );
  assert.equal((await agent.waitForCard()).facts.action, "Delete “Permit”");
});

test("a repeated toolbar is not the record that its dialog deletes", async (t) => {
  const renderToolbar = (id) =>
    `<div class="toolbar"><p>Pages 1</p><button id="${id}" onclick="question.showModal()">Delete</button></div>`;
  const { agent } = await openTestPage(
    t,
    `${SEND_SCRIPT}<h1>Lease</h1>${renderToolbar("top")}<p>Twelve months</p>${renderToolbar("bottom")}
    <dialog id="question"><p>Are you sure?</p><button id="submit" onclick="send('/contracts/2/delete')">Yes</button></dialog>`,
  );
  await agent.run({ click: "#top" }, SUBMIT_STEP);
  assert.doesNotMatch((await agent.waitForCard()).facts.action, /Pages/);
});

test("a toolbar's button lists the edits of a form far below it, by their captions", async (t) => {
  const { agent } = await openTestPage(
    t,
    `${SEND_SCRIPT}<section><div><div><div><div><button id="submit" onclick="send('/depots/4')">Save</button></div></div></div></div>
    <form><div><label>Rent</label><div><span>$</span><input id="rent" value="900"><input id="floor" name="level" value="2"></div></div></form></section>`,
  );
  await agent.run(
    createFillStep("#rent", "950"),
    createFillStep("#floor", "3"),
    SUBMIT_STEP,
  );
  assert.deepEqual((await agent.waitForCard()).facts.changes, [
    { label: "Rent", before: "900", after: "950" },
    { label: "level", before: "2", after: "3" },
  ]);
});

for (const [name, shownValue, expected] of [
  [
    "shows",
    "this.textContent",
    [{ label: "Role", before: "Reporter", after: "Manager" }],
  ],
  ["rejects", "'Guest'", []],
]) {
  test(`a card lists ${expected.length} changes for a custom list that ${name} the chosen option`, async (t) => {
    const { agent } = await openTestPage(
      t,
      `${SEND_SCRIPT}<h1>Night shift</h1><form onsubmit="send('/members/4'); return false">
      <div id="list" role="combobox" aria-label="Role" aria-expanded="false" tabindex="0"
        onclick="this.ariaExpanded = true; options.hidden = false">Reporter</div>
      <button id="submit">Save</button></form>
      <div id="options" role="listbox" hidden><div id="option" role="option"
        onclick="list.textContent = ${shownValue}; list.ariaExpanded = false; options.hidden = true">Manager</div></div>`,
    );
    await agent.run({ click: "#list" }, { click: "#option" }, SUBMIT_STEP);
    assert.deepEqual((await agent.waitForCard()).facts.changes, expected);
  });
}

test("a card does not repeat a label that an icon's text doubles", async (t) => {
  const { agent } = await openTestPage(
    t,
    `${SEND_SCRIPT}<button id="submit" onclick="send('/quotes/4/convert')"><img alt="Invoice" width="9" height="9"> Convert to invoice</button>`,
  );
  await agent.run(SUBMIT_STEP);
  assert.equal((await agent.waitForCard()).facts.control, "Convert to invoice");
});
