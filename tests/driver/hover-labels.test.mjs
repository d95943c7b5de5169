import assert from "node:assert/strict";
import { test } from "node:test";
import { createButtonTarget, findRefs, openTestPage } from "./page.mjs";

const SWAP_HANDLERS = `onmouseenter="this.textContent = 'Open it'" onmouseleave="this.textContent = 'Details'"`;
const SWAP_STYLE = `<style>button { width: 9em } .hovered, button:hover .resting { display: none } button:hover .hovered { display: inline }</style>`;
const SCRIPT_BUTTON = `<button style="width: 9em" ${SWAP_HANDLERS} onclick="record('clicked')">Details</button>`;

for (const [kind, markup] of Object.entries({
  "a script": SCRIPT_BUTTON,
  "a style rule": `${SWAP_STYLE}<button onclick="record('clicked')"><span class="resting">Details</span><span class="hovered">Open it</span></button>`,
  "a script, in a row": `<table><tr><td>Invoice 7<td>${SCRIPT_BUTTON}<tr><td>Invoice 8<td><button>Details</button></table>`,
  "a script, in a frame": `<iframe src="ELSEWHERE/frame"></iframe>`,
})) {
  test(`a control whose label changes on hover by ${kind} is clicked once`, async (t) => {
    const page = await openTestPage(t, markup, { "/frame": SCRIPT_BUTTON });
    await page.agent.runOrThrow({ waitFor: createButtonTarget("Details") });
    const [ref] = findRefs(await page.readSnapshot(), "Details");
    await page.agent.runOrThrow({ click: ref });
    await page.assertRecorded("clicked");
  });
}

for (const [stage, label] of [
  ["before its click", "Send money"],
  ["for its request", "Details"],
]) {
  test(`such a control can be approved ${stage}`, async (t) => {
    const page = await openTestPage(
      t,
      `<p>To Birch Supply, 5.00 EUR</p><button style="width: 9em" ${SWAP_HANDLERS.replace("Details", label)}
      onclick="fetch('/transfers', { method: 'POST' }).then(() => document.body.append('Sent'))">${label}</button>`,
    );
    const run = await page.agent.run({
      click: "button",
      expect: { text: "Sent" },
    });
    await page.agent.operator.approve(await page.agent.waitForCard());
    assert.equal((await page.agent.waitForEnd(run)).status, "completed");
    assert.equal(page.site.writes.length, 1);
  });
}

for (const [kind, markup] of Object.entries({
  "does not change back": `<button onmouseenter="this.textContent = 'Wipe'" onclick="record('clicked')">Details</button>`,
  "changes with its row": `<table><tr onmouseenter="this.cells[0].textContent = 'Invoice 9'" onmouseleave="this.cells[0].textContent = 'Invoice 7'">
    <td>Invoice 7<td>${SCRIPT_BUTTON}<tr><td>Invoice 8<td><button>Details</button></table>`,
})) {
  test(`a label that ${kind} is stale`, async (t) => {
    const page = await openTestPage(t, markup);
    const [ref] = findRefs(await page.readSnapshot(), "Details");
    const run = await page.assertRefused("STALE_ELEMENT", { click: ref });
    assert.equal(run.inputGiven, false);
    assert.deepEqual(page.listRecorded(), []);
  });
}
