// Real third-party widgets, as their packages ship them.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { build } from "rolldown";
import {
  createButtonTarget,
  createFillStep,
  findRefs,
  openTestPage,
} from "./page.mjs";

const resolvePath = (path) => join(import.meta.dirname, path);
const serveContent = (type, body) => (_, response) =>
  void response
    .writeHead(200, { "content-type": `${type}; charset=utf-8` })
    .end(body);
const serveStylesheet = (path) =>
  serveContent(
    "text/css",
    readFileSync(resolvePath(`../node_modules/${path}`)),
  );

async function bundleScript(path) {
  const transform = { define: { "process.env.NODE_ENV": `"production"` } };
  const { output } = await build({
    input: resolvePath(path),
    transform,
    logLevel: "silent",
    write: false,
    output: { codeSplitting: false },
  });
  return serveContent("text/javascript", output[0].code);
}

const REACT = `<div id="app"></div><script type="module" src="/react.js"></script>`;
const PAGES = {
  "/react.js": await bundleScript("widgets/react.jsx"),
  "/plain.js": await bundleScript("widgets/plain.js"),
  "/consent.css": serveStylesheet(
    "vanilla-cookieconsent/dist/cookieconsent.css",
  ),
  "/shoelace.css": serveStylesheet(
    "@shoelace-style/shoelace/dist/themes/light.css",
  ),
  "/select": REACT,
  "/list": REACT,
  "/material": REACT,
};

async function openReactPage(t, path, ready) {
  const page = await openTestPage(t, "", PAGES);
  await page.agent.runOrThrow(
    { goto: page.site.url + path },
    { waitFor: ready },
  );
  return page;
}

const openPlainPage = (t, markup, code = "") =>
  openTestPage(
    t,
    `${markup}<script type="module">import "/plain.js"; ${code}</script>`,
    PAGES,
  );
const createSelectStep = (selector, value) => ({ select: { selector, value } });

test("vanilla-cookieconsent leads the outline, covers the page, and is rejected", async (t) => {
  const consentModal = {
    title: "We use cookies",
    acceptAllBtn: "Accept all",
    acceptNecessaryBtn: "Reject all",
    showPreferencesBtn: "Manage",
  };
  const options = {
    hideFromBots: false,
    disablePageInteraction: true,
    categories: { necessary: { readOnly: true }, analytics: {} },
    language: {
      default: "en",
      translations: {
        en: { consentModal, preferencesModal: { sections: [] } },
      },
    },
  };
  const page = await openPlainPage(
    t,
    `<link rel="stylesheet" href="/consent.css"><h1>News</h1><button id="under" onclick="record('under')">Show</button>`,
    `consent.run({ ...${JSON.stringify(options)}, onFirstConsent: () => record(consent.getUserPreferences().acceptType) })`,
  );
  await page.agent.runOrThrow({ waitFor: { text: "We use cookies" } });
  assert.match(
    await page.readSnapshot(),
    /^- dialog "We use cookies"[^]*"Reject all" \[closes it\][^]*heading "News"/,
  );
  assert.match(
    (await page.assertRefused("ELEMENT_OBSCURED", { click: "#under" })).reason,
    /We use cookies/,
  );
  await page.agent.runOrThrow({ dismiss: true }, { click: "#under" });
  await page.assertRecorded("necessary", "under");
});

test("react-select is worked: single, multiple, unsearchable and remote", async (t) => {
  const page = await openReactPage(t, "/select", "input");
  const seen = await page.readSnapshot();
  const choices = {
    Fruit: "Fig",
    Basket: ["Apple", "Quince"],
    Plain: "Apricot",
    Remote: "Quince",
  };
  await page.agent.runOrThrow(
    ...Object.entries(choices).map(([name, value]) =>
      createSelectStep(findRefs(seen, name)[0], value),
    ),
  );
  await page.assertRecorded(
    "fig",
    "apple",
    "apple,quince",
    "apricot",
    "quince",
  );
});

test("react-window is searched in both directions, and its rows are clicked", async (t) => {
  const page = await openReactPage(t, "/list", "button");
  const [first] = findRefs(await page.readSnapshot(), "Show");
  for (const index of [150, 20]) {
    await page.agent.runOrThrow({ find: { text: `Parcel ${index}.` } });
    const [, ref] = new RegExp(`Parcel ${index}\\.\\n.*ref=(\\w+)`).exec(
      await page.readSnapshot(),
    );
    await page.agent.runOrThrow({ click: `@${ref}` });
  }
  await page.assertRefused("STALE_ELEMENT", { click: first });
  await page.assertRefused("NOT_FOUND", { find: { text: "Parcel 200." } });
  await page.assertRecorded("150", "20");
});

test("MUI's dialog covers the page until it is dismissed", async (t) => {
  const page = await openReactPage(
    t,
    "/material",
    createButtonTarget("Details"),
  );
  await page.agent.runOrThrow({ click: createButtonTarget("Details") });
  assert.match(
    await page.readSnapshot(),
    /^- dialog "About this parcel" \[modal\]/,
  );
  assert.match(
    (
      await page.assertRefused("ELEMENT_OBSCURED", {
        click: createButtonTarget("Details"),
      })
    ).reason,
    /About this parcel/,
  );
  await page.agent.runOrThrow(
    { click: createButtonTarget("Track") },
    { dismiss: true },
    { click: createButtonTarget("Details") },
  );
  await page.assertRecorded("opened", "tracked", "opened");
});

test("MUI's date picker takes a date from its calendar or typed", async (t) => {
  const page = await openReactPage(
    t,
    "/material",
    createButtonTarget("Details"),
  );
  await page.agent.runOrThrow({ click: createButtonTarget("Choose date") });
  await page.agent.runOrThrow(
    { click: findRefs(await page.readSnapshot(), "17")[0] },
    { waitFor: { textGone: "March 2031" } },
  );
  await page.agent.runOrThrow(
    createFillStep(
      findRefs(await page.readSnapshot(), "Arrival")[0],
      "12/24/2032",
    ),
  );
  assert.deepEqual(
    [page.listRecorded()[0], page.listRecorded().at(-1)],
    ["2031-03-17", "2032-12-24"],
  );
});

test("MUI's select, autocomplete and checkbox are worked", async (t) => {
  const page = await openReactPage(
    t,
    "/material",
    createButtonTarget("Details"),
  );
  const seen = await page.readSnapshot();
  await page.agent.runOrThrow(
    createSelectStep(".MuiSelect-select", "Fig"),
    createSelectStep(findRefs(seen, "Jam")[0], "Quince"),
    {
      click: findRefs(seen, "Wrap")[0],
    },
  );
  await page.assertRecorded("Fig", "Quince", "true");
});

const SHOELACE = `<link rel="stylesheet" href="/shoelace.css"><form onsubmit="record([...new FormData(this)].sort().join(' ')); return false">
  <sl-input name="who" label="Who"></sl-input><sl-textarea name="why" label="Why"></sl-textarea>
  <sl-select name="fruit" label="Fruit"><sl-option value="fig">Fig</sl-option><sl-option value="quince">Quince</sl-option></sl-select>
  <sl-checkbox name="wrap">Wrap</sl-checkbox><sl-switch name="fast">Fast</sl-switch>
  <sl-radio-group name="size" label="Size"><sl-radio value="s">Small</sl-radio><sl-radio value="l">Large</sl-radio></sl-radio-group>
  <sl-button type="submit">Show</sl-button></form>`;

for (const [by, targets] of Object.entries({
  refs: (seen) =>
    ["Who", "Why", "Fruit", "Wrap", "Fast", "Large", "Show"].map(
      (name) => findRefs(seen, name)[0],
    ),
  selectors: () => [
    "sl-input",
    "sl-textarea",
    "sl-select",
    "sl-checkbox",
    "sl-switch",
    "sl-radio[value=l]",
    "sl-button",
  ],
})) {
  test(`Shoelace's form controls are worked by ${by}`, async (t) => {
    const page = await openPlainPage(t, SHOELACE);
    await page.agent.runOrThrow({ waitFor: createButtonTarget("Show") });
    const [caller, cause, fruit, wrap, ...clicked] = targets(
      await page.readSnapshot(),
    );
    await page.agent.runOrThrow(
      createFillStep(caller, "Maple"),
      createFillStep(cause, "Jam"),
      createSelectStep(fruit, "Quince"),
      {
        setChecked: { selector: wrap, checked: true },
      },
    );
    await page.agent.runOrThrow(...clicked.map((click) => ({ click })));
    await page.assertRecorded(
      "fast,on fruit,quince size,l who,Maple why,Jam wrap,on",
    );
  });
}

test("IMask's fields take a number, and say when they drop part of one", async (t) => {
  const page = await openPlainPage(
    t,
    `<input id="a"><input id="b">`,
    `IMask(a, { mask: "+{1} (000) 000-0000", lazy: false }); IMask(b, { mask: Number, scale: 0, thousandsSeparator: "," }); document.body.append("Ready")`,
  );
  await page.agent.runOrThrow(
    { waitFor: { text: "Ready" } },
    createFillStep("#a", "5550001234"),
    createFillStep("#b", "12500"),
  );
  assert.match(await page.readSnapshot(), /\+1 \(555\) 000-1234\n.*12,500/);
  await page.assertRefused("VALUE_REJECTED", createFillStep("#b", "12.50"));
});
