// A dialog's card names the row of a click only if that click opened the dialog.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openTestPage } from "../driver/page.mjs";

/** Beyond the delay within which a dialog counts as a click's result. */
const LATE_MS = 900;
const ASK = "question.showModal(); state.textContent = 'Asked'";
const runLater = (script) => `setTimeout(() => { ${script} }, ${LATE_MS})`;

/** Returns the action on the card for the dialog's "Yes", after `steps` and a click on `target` that runs `handler`. */
async function readDialogAction(
  t,
  handler,
  { target = "#lease", steps = [], onLoad = "" } = {},
) {
  const renderRow = (id, name) =>
    `<tr><td><input type="checkbox" id="tick-${id}" aria-label="Select"><td>${name}
    <td><button id="${id}" aria-label="Delete" onclick="handleClick()" style="width: 2em; height: 2em"></button>`;
  const { agent } = await openTestPage(
    t,
    `<h1>Contracts</h1><button id="bulk" onclick="handleClick()">Delete</button>
    <table>${renderRow("lease", "Lease")}${renderRow("permit", "Permit")}${renderRow("warranty", "Warranty")}</table>
    <dialog id="question"><p id="text">Are you sure?</p><p id="state"></p><button id="submit"
      onclick="fetch('/contracts/2/delete', { method: 'POST' })">Yes</button></dialog>
    <script>function handleClick() { ${handler} } ${onLoad}</script>`,
  );
  await agent.run(
    ...steps,
    { click: target },
    { waitFor: "#state:not(:empty)" },
    { click: "#submit", expect: { text: "Deleted" } },
  );
  return (await agent.waitForCard()).facts.action;
}

test("a dialog that its click opens names that row", async (t) => {
  assert.equal(await readDialogAction(t, ASK), "Delete “Lease”");
});

test("a dialog that a toolbar opens names the ticked rows", async (t) => {
  const action = await readDialogAction(
    t,
    `text.textContent = "2 selected. Are you sure?"; ${ASK}`,
    {
      target: "#bulk",
      steps: [{ click: "#tick-permit" }, { click: "#tick-warranty" }],
    },
  );
  assert.match(action, /“Permit” and 1 more/);
});

for (const [name, handler, options] of [
  ["opens later by itself", runLater(ASK)],
  [
    "was open before the click",
    "state.textContent = 'Asked'",
    { onLoad: "question.show()" },
  ],
  [
    "closes and opens again",
    `question.showModal(); ${runLater(`question.close(); ${ASK}`)}`,
  ],
  [
    "stays open and changes its text",
    `question.showModal(); ${runLater("state.textContent = 'Asked'")}`,
  ],
  [
    "may apply to its own row or to a ticked one",
    `text.textContent = "1 selected. Are you sure?"; ${ASK}`,
    { steps: [{ click: "#tick-permit" }] },
  ],
]) {
  test(`a dialog that ${name} names no row`, async (t) => {
    assert.doesNotMatch(
      await readDialogAction(t, handler, options),
      /Lease|Permit/,
    );
  });
}

const DELETE_SCRIPT = "fetch('/contracts/2/delete', { method: 'POST' })";
const renderTable = (renderControl) =>
  `<h1>Contracts</h1><table><tr><th>Contract<th>Actions
  <tr><td>Lease<td>${renderControl("lease")}<tr><td>Permit<td>${renderControl("permit")}</table>`;

for (const [name, onOpen, expected] of [
  ["its button", "", "Delete “Permit”"],
  ["no button, if two are expanded", "lease.ariaExpanded = true", undefined],
]) {
  test(`a dialog that a menu opens names the row of ${name}`, async (t) => {
    const { agent } = await openTestPage(
      t,
      `${renderTable(
        (
          id,
        ) => `<button id="${id}" aria-label="More" aria-controls="menu" aria-expanded="false" style="width: 2em; height: 2em"
        onclick="this.ariaExpanded = true; menu.hidden = false; ${onOpen}"></button>`,
      )}
      <div id="menu" role="menu" hidden><div id="item" role="menuitem" onclick="question.showModal()">Delete</div></div>
      <dialog id="question"><p>Are you sure?</p><button id="submit" onclick="${DELETE_SCRIPT}">Yes</button></dialog>`,
    );
    await agent.run(
      { click: "#permit" },
      { click: "#item" },
      { click: "#submit", expect: { text: "Deleted" } },
    );
    const { action } = (await agent.waitForCard()).facts;
    if (expected) assert.equal(action, expected);
    else assert.doesNotMatch(action, /Lease|Permit/);
  });
}

test("a native dialog names the row that opened it", async (t) => {
  const { agent } = await openTestPage(
    t,
    renderTable(
      (id) =>
        `<button id="${id}" onclick="if (confirm('Delete this contract?')) ${DELETE_SCRIPT}">Delete</button>`,
    ),
  );
  await agent.run(
    { click: "#permit" },
    { dialog: { accept: true }, expect: { text: "Deleted" } },
  );
  assert.equal(
    (await agent.waitForCard()).facts.action,
    "Delete this contract: “Permit”",
  );
});
