// The outline of an unchanged page is reused, so each way to change a page with no DOM mutation must be noticed.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createFillStep, findRefs, openTestPage } from "./page.mjs";

const CHANGES = {
  "a value that a script sets": [
    `<input aria-label="Amount" value="100">`,
    `query("input").value = "250"`,
    /"Amount".*: 250/,
  ],
  "a checkbox that a script checks": [
    `<input type="checkbox" aria-label="Insurance">`,
    `query("input").checked = true`,
    /"Insurance" \[checked\]/,
  ],
  "a style rule that is inserted": [
    `<style>p { height: 20px }</style><p>Sold out</p>`,
    `document.styleSheets[0].insertRule("p { cursor: pointer }")`,
    /"Sold out" \[clickable\]/,
  ],
  "a style rule that is edited": [
    `<style>i { display: none }</style><button>Pay <i>twice</i></button>`,
    `document.styleSheets[0].cssRules[0].style.display = "inline"`,
    /button "Pay twice"/,
  ],
  "a declaration that is edited through an earlier reference": [
    `<style>p { cursor: auto }</style><p>Sold out</p><script>const { style } = document.styleSheets[0].cssRules[0]</script>`,
    `style.cursor = "pointer"`,
    /"Sold out" \[clickable\]/,
  ],
  "a declaration that is edited inside a media rule": [
    `<style>@media screen { p { height: 20px; font-size: 0 } }</style><p>A fee applies</p>`,
    `document.styleSheets[0].cssRules[0].cssRules[0].styleMap.delete("font-size")`,
    /A fee applies/,
  ],
  "a style rule that is replaced": [
    `<style>button::before { content: "Keep" }</style><button></button>`,
    `const [sheet] = document.styleSheets; sheet.deleteRule(0); sheet.insertRule("button::before { content: 'Drop' }")`,
    /button "Drop"/,
  ],
  "a selector that is edited": [
    `<style>b { cursor: pointer }</style><p>Sold out</p>`,
    `document.styleSheets[0].cssRules[0].selectorText = "p"`,
    /"Sold out" \[clickable\]/,
  ],
  "a media query that is edited": [
    `<style>@media print { p { cursor: pointer } }</style><p>Sold out</p>`,
    `document.styleSheets[0].cssRules[0].media.mediaText = "screen"`,
    /"Sold out" \[clickable\]/,
  ],
  "an adopted sheet that is rewritten": [
    `<p>Sold out</p><script>const sheet = new CSSStyleSheet(); sheet.replaceSync("p {}"); document.adoptedStyleSheets = [sheet]</script>`,
    `sheet.replaceSync("p { cursor: pointer }")`,
    /"Sold out" \[clickable\]/,
  ],
  "an adopted sheet that is exchanged": [
    `<p>Sold out</p><script>const sheets = ["auto", "pointer"].map((cursor) => {
      const sheet = new CSSStyleSheet(); sheet.replaceSync("p { cursor: " + cursor + " }"); return sheet;
    }); document.adoptedStyleSheets = [sheets[0]]</script>`,
    `document.adoptedStyleSheets = [sheets[1]]`,
    /"Sold out" \[clickable\]/,
  ],
  "an icon that gets a size": [
    `<style>span { display: inline-block; height: 12px; cursor: pointer }</style><p>Post <span title="More"></span></p>`,
    `document.styleSheets[0].cssRules[0].style.width = "12px"`,
    /More/,
  ],
  "a listener that is added": [
    `<div>Details</div>`,
    `query("div").addEventListener("click", () => {})`,
    /"Details" \[clickable\]/,
  ],
  "a shadow root that is attached": [
    `<div></div>`,
    `query("div").attachShadow({ mode: "closed" }).append("Inside")`,
    /text: Inside/,
  ],
  "a popover that opens": [
    `<div popover>Extra fee</div>`,
    `query("div").showPopover()`,
    /Extra fee/,
  ],
  "the focus": [
    `<button>First</button>`,
    `query("button").focus()`,
    /"First" \[active\]/,
  ],
};

for (const [name, [markup, script, expected]] of Object.entries(CHANGES)) {
  test(`a second observation shows ${name}`, async (t) => {
    const page = await openTestPage(
      t,
      `${markup}<script>onChange(() => { ${script} })</script>`,
    );
    const before = await page.readSnapshot();
    assert.doesNotMatch(before, expected);
    assert.equal(await page.readSnapshot(), before);
    await page.change();
    assert.match(await page.readSnapshot(), expected);
  });
}

const EDITS_AFTER_OBSERVATION = {
  renames: [`content = "'Drop'"`, "button::before", "STALE_ELEMENT"],
  hides: [`visibility = "hidden"`, "button", "NOT_FOUND"],
};

for (const [name, [edit, selector, code]] of Object.entries(
  EDITS_AFTER_OBSERVATION,
)) {
  test(`a ref is not clicked after a rule edit ${name} its element`, async (t) => {
    const page = await openTestPage(
      t,
      `<style>${selector} {} :where(button)::before { content: "Keep" }</style><button onclick="record('click')"></button>
      <script>onChange(() => { document.styleSheets[0].cssRules[0].style.${edit} })</script>`,
    );
    const [ref] = findRefs(await page.readSnapshot(), "Keep");
    await page.change();
    await page.assertRefused(code, { click: ref, timeout: 1000 });
    await page.assertRecorded();
  });
}

test("an observation after typing has the value, the focus and the same refs", async (t) => {
  const page = await openTestPage(
    t,
    `<input aria-label="Town"><input aria-label="Street"><button onclick="record('next')">Next</button>`,
  );
  const before = await page.readSnapshot();
  const [town, street, next] = ["Town", "Street", "Next"].flatMap((name) =>
    findRefs(before, name),
  );
  await page.agent.runOrThrow(createFillStep(town, "Cork"));
  await page.readSnapshot();
  await page.agent.runOrThrow(createFillStep(street, "Quay"));
  assert.deepEqual((await page.readSnapshot()).split("\n").slice(0, 2), [
    `- textbox "Town" [ref=${town.slice(1)}]: Cork`,
    `- textbox "Street" [active] [ref=${street.slice(1)}]: Quay`,
  ]);
  await page.agent.runOrThrow({ click: next });
  await page.assertRecorded("next");
});

test("text that only a style rule reveals after typing is observed", async (t) => {
  const page = await openTestPage(
    t,
    `<style>input:placeholder-shown + p { position: absolute; clip: rect(0 0 0 0) }</style>
    <input aria-label="Code" placeholder="Code"><p>A fee applies</p>`,
  );
  assert.doesNotMatch(await page.readSnapshot(), /A fee applies/);
  await page.agent.runOrThrow(createFillStep("input", "A1"));
  assert.match(await page.readSnapshot(), /A fee applies/);
});
