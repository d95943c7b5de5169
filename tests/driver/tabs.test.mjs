// Navigation, tabs, dialogs, files, scripts, and tab failures.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { html, startSite, createTempDirectory } from "../support/index.mjs";
import { app, createButtonTarget, openTestPage } from "./page.mjs";

test("back, forward and reload end on a usable page", async (t) => {
  const page = await openTestPage(t, `<a href="/two">Next</a>`, {
    "/two": `<button onclick="history.pushState(null, '', '/three')">Show</button>`,
  });
  const getPathAfter = async (step) =>
    new URL((await page.agent.runOrThrow(step)).url).pathname;
  const steps = [
    { click: "a" },
    { click: "button" },
    ...["back", "back", "forward", "reload"].map((history) => ({ history })),
  ];
  const paths = [];
  for (const step of steps) paths.push(await getPathAfter(step));
  assert.deepEqual(paths, ["/two", "/three", "/two", "/", "/two", "/two"]);
  assert.match(await page.readSnapshot(), /Show/);
});

test("a popup is a tab that can be selected, worked and closed", async (t) => {
  const page = await openTestPage(
    t,
    `<button onclick="open('/popup', '', 'width=400,height=300')">Show</button>`,
    {
      "/popup": `<button onclick="record('popup').then(() => close())">Inside</button>`,
    },
  );
  await page.agent.runOrThrow(
    { click: "button" },
    { tab: { select: 1 } },
    { click: createButtonTarget("Inside") },
  );
  await page.assertRecorded("popup");
  await page.agent.runOrThrow(
    { tab: { select: 0 } },
    { waitFor: createButtonTarget("Show") },
  );
});

test("a popup that is selected before it has loaded has not strayed", async (t) => {
  const page = await openTestPage(
    t,
    `<button onclick="window.open('/slow')">Show</button>`,
    {
      "/slow": () =>
        sleep(700, `<button onclick="fetch('/more')">Inside</button>`),
    },
  );
  await page.agent.runOrThrow(
    { click: "button" },
    { tab: { select: 1 } },
    { click: createButtonTarget("Inside") },
    { waitFor: createButtonTarget("Inside") },
  );
  await page.site.waitForRequest("/more");
});

test("a page that does not load says what to do, and the tab goes on working", async (t) => {
  const page = await openTestPage(t, "Home", { "/broken": html("", 500) });
  const gone = await startSite(t);
  gone.close();
  assert.match(
    (await page.assertRefused("NAVIGATION_FAILED", { goto: gone.url })).reason,
    /refused.*Check/s,
  );
  await page.assertRefused("WAKE_UP", { goto: `${page.site.url}/broken` });
  await page.agent.runOrThrow(
    { goto: page.site.url },
    { waitFor: { text: "Home" } },
  );
});

test("an alert is reported and holds nothing up", async (t) => {
  const page = await openTestPage(
    t,
    `<script>alert("Welcome")</script><button onclick="alert('Hello'); record('after')">Show</button>`,
  );
  assert.match(
    (await page.agent.runOrThrow({ click: "button" })).notices.join(),
    /Hello/,
  );
  await page.assertRecorded("after");
});

test("a confirm or a prompt stays open until it is answered", async (t) => {
  const page = await openTestPage(
    t,
    `<button id="a" onclick="record(confirm('Show more?'))">Show</button><button id="b" onclick="record(prompt('Name?'))">Name</button>`,
  );
  await page.readSnapshot();
  assert.deepEqual((await page.agent.runOrThrow({ click: "#a" })).dialog, {
    kind: "confirm",
    message: "Show more?",
  });
  assert.equal((await page.agent.observe()).remembered, true);
  await page.assertRefused("DIALOG_OPEN", { click: "#b" });
  await page.agent.runOrThrow(
    { dialog: { accept: false } },
    { click: "#b" },
    { dialog: { accept: true, text: "Maple" } },
  );
  await page.assertRecorded("false", "Maple");
});

test("accepting a confirm meets the gate", async (t) => {
  const page = await openTestPage(
    t,
    `<button onclick="confirm('Delete this account for good?') && record('deleted').then(() => document.body.append('Gone'))">More</button>`,
  );
  await page.agent.runOrThrow({ click: "button" });
  const run = await page.agent.run({
    dialog: { accept: true },
    expect: { text: "Gone" },
  });
  const card = await page.agent.waitForCard();
  assert.match(JSON.stringify(card.facts), /for good/);
  assert.deepEqual(page.listRecorded(), []);
  await app.operator.approve(card);
  assert.equal((await page.agent.waitForEnd(run)).status, "completed");
});

test("beforeunload asks when a click leaves, and is only reported when the agent navigates", async (t) => {
  const page = await openTestPage(
    t,
    `<a href="/two">Next</a><script>onbeforeunload = (event) => event.preventDefault()</script>`,
    {
      "/two": "Two",
    },
  );
  assert.equal(
    (await page.agent.runOrThrow({ click: "a" })).dialog.kind,
    "before_unload",
  );
  await page.agent.runOrThrow({ dialog: { accept: false } }, { waitFor: "a" });
  assert.match(
    (
      await page.agent.runOrThrow({ goto: `${page.site.url}/two` })
    ).notices.join(),
    /unsaved/,
  );
});

test("a download is kept under a safe name, never over an earlier one", async (t) => {
  const page = await openTestPage(t, `<a href="/file">Report</a>`, {
    "/file": (_, response) =>
      void response
        .writeHead(200, {
          "content-disposition": `attachment; filename="report.csv"`,
        })
        .end("a,b"),
  });
  for (const name of ["report.csv", "report (2).csv"]) {
    const [, path] = /Downloaded (.*)/.exec(
      (await page.agent.runOrThrow({ click: "a" })).notices.join(),
    );
    assert.deepEqual(
      [basename(path), readFileSync(path, "utf8")],
      [name, "a,b"],
    );
  }
});

test("files come from an allowed directory, through a hidden input or a chooser", async (t) => {
  const [directory, file] = [createTempDirectory(), "scan.txt"];
  writeFileSync(join(directory, file), "text");
  const page = await openTestPage(
    t,
    `<input type="file" hidden onchange="record(this.files[0].name); this.value = ''"><button onclick="query('input').click()">Choose</button>`,
  );
  const files = [join(directory, file)];
  await page.assertRefused("NOT_ALLOWED", {
    upload: { selector: "input", files },
  });
  await app.operator.updatePolicy({
    uploadFolders: [directory],
  });
  await page.agent.runOrThrow(
    { upload: { selector: "input", files } },
    { upload: { selector: "button", files } },
    { click: "button" },
    { upload: { files } },
  );
  await page.assertRecorded(file, file, file);
});

test("an upload of no files cancels a chooser, and clears a file input", async (t) => {
  const page = await openTestPage(
    t,
    `<input type="file" onchange="record(this.files.length)"><button onclick="query('input').click()">Choose</button>
    <script>
      const transfer = new DataTransfer();
      transfer.items.add(new File(["text"], "scan.txt"));
      document.querySelector("input").files = transfer.files;
    </script>`,
  );
  const run = await page.agent.runOrThrow(
    { click: "button" },
    { upload: { files: [] } },
    { upload: { selector: "input", files: [] } },
  );
  assert.ok(!run.dialog);
  await page.assertRecorded("0");
});

test("a script may be an expression, a function or statements", async (t) => {
  const page = await openTestPage(t, "<title>Shop</title>");
  for (const [script, result] of [
    ["document.title", "Shop"],
    ["() => ({ a: 1 })", { a: 1 }],
    ["const n = 2; n * 3", 6],
    ["const n = 2; return n", 2],
    ["await Promise.resolve(7)", 7],
  ]) {
    assert.deepEqual(
      (await page.agent.runOrThrow({ eval: script })).steps[0].result,
      result,
      script,
    );
  }
  assert.match(
    (await page.assertRefused("SCRIPT_FAILED", { eval: "missing.name" }))
      .reason,
    /ReferenceError/,
  );
});

test("a page cannot open a file or a page of the browser", async (t) => {
  const page = await openTestPage(
    t,
    `<a id="a" href="file:///">Files</a><a id="b" href="chrome://version">Version</a>`,
  );
  for (const link of ["#a", "#b"])
    assert.doesNotMatch(
      (await page.agent.run({ click: link })).url,
      /^(file|chrome):/,
    );
});

test("a tab that is stuck in a loop fails its step, and can be sent elsewhere", async (t) => {
  const page = await openTestPage(
    t,
    `<button>Show</button><script>onChange(() => void setTimeout(() => { for (;;); }, 50))</script>`,
    {
      "/two": "Two",
    },
  );
  await page.change();
  const run = await page.agent.run({
    waitFor: { text: "Never" },
    timeout: 300,
  });
  assert.equal(run.status, "failed");
  await page.agent.runOrThrow(
    { goto: `${page.site.url}/two` },
    { waitFor: { text: "Two" } },
  );
});

test("a failed run lists the names of cookies and storage, and no values", async (t) => {
  const page = await openTestPage(
    t,
    `<script>document.cookie = "basket=private-value"; localStorage.draft = "private-value"</script>`,
  );
  const { leftovers: storageInventory } = await page.assertRefused(
    "NOT_FOUND",
    {
      click: "button",
      timeout: 100,
    },
  );
  assert.match(JSON.stringify(storageInventory), /basket.*draft/);
  assert.doesNotMatch(JSON.stringify(storageInventory), /private-value/);
});

test("what leads to no page leaves the tab usable", async (t) => {
  const page = await openTestPage(
    t,
    `<a id="a" href="mailto:sales@example.test">Mail</a><a id="b" href="/empty">Empty</a><a id="c" href="javascript:void 0">Nothing</a>
    <select id="d"><option>One<option>Two</select><input id="e" type="date"><p><input id="f"><button onclick="record(f.value)">Show</button>`,
    { "/empty": (_, response) => void response.writeHead(204).end() },
  );
  const ids = ["#b", "#c", "#d", "#e", "#a"];
  for (const id of ids)
    await page.agent.runOrThrow(
      { click: id },
      { fill: { selector: "#f", value: id } },
      { click: "button" },
    );
  await page.assertRecorded(...ids);
});

test("a page that asks for an HTTP password does not hang the step", async (t) => {
  const page = await openTestPage(t, "Home", {
    "/private": (_, response) =>
      void response.writeHead(401, { "www-authenticate": "Basic" }).end("No"),
  });
  assert.match(
    (
      await page.assertRefused("NAVIGATION_FAILED", {
        goto: `${page.site.url}/private`,
      })
    ).reason,
    /password/,
  );
  await page.agent.runOrThrow(
    { goto: page.site.url },
    { waitFor: { text: "Home" } },
  );
});
