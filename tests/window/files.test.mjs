// The features that use the system's file dialogs.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, beforeEach, test } from "node:test";
import {
  waitUntil,
  startSite,
  createTempDirectory,
} from "../support/index.mjs";
import { getPositionStyle, SEND, renderTransferPage } from "./pages.mjs";
import { KEY, startWindow } from "./window.mjs";

const app = await startWindow({ after });
beforeEach(() => app.clearQueue());

function createFile(name, text, directory = createTempDirectory()) {
  writeFileSync(join(directory, name), text);
  return join(directory, name);
}

async function exportFile(button, name) {
  const path = join(createTempDirectory(), name);
  await app.click(button);
  await app.pickFile(path);
  await app.waitForText(`Saved to ${path}`);
  return readFileSync(path, "utf8");
}

const UPLOAD = `<form method="post" action="/documents" enctype="multipart/form-data">
  <input type="file" name="paper" aria-label="Paper" ${getPositionStyle(100)}><button ${getPositionStyle(200)}>Submit application</button></form>`;

test("a plan from a file is run, and exports as HTML, JSON Lines and CSV in which page text stays text", async (t) => {
  const page = `${renderTransferPage("Poplar Ceramics", "31.00")}<label>Memo <input value='a;=1+1 "><img src=/leak>'></label>`;
  const site = await startSite(t, {
    "/": `<form onsubmit="return false">${page}</form>`,
  });
  await app.click("Run a plan");
  await app.click("Open a file");
  await app.pickFile(
    createFile("plan.json", JSON.stringify([{ goto: site.url }, SEND])),
  );
  await waitUntil(
    () => app.execute(() => document.querySelector("dialog textarea").value),
    "the plan",
  );
  await app.click("Run");
  await app.click("Approve");
  await app.click("Receipt:");
  await app.waitForText("The expectation came true");
  await app.click("Open the step");

  const lines = (await exportFile("Export as JSON Lines", "run.jsonl"))
    .trimEnd()
    .split("\n")
    .map(JSON.parse);
  assert.deepEqual(
    lines.map((line) =>
      Object.keys(line).find((key) => /^(run|step|receipt)$/.test(key)),
    ),
    ["run", "step", "step", "receipt"],
  );
  assert.deepEqual(
    [lines[0].run.status, lines[3].receipt.decider, lines[3].outcome.state],
    ["completed", "window", "verified"],
  );

  const markup = await exportFile("Export as HTML", "run.html");
  assert.match(markup, /<image href="data:image\/jpeg;base64,/);
  const copy = await startSite(t, { "/": markup });
  const reader = await app.createAgent(t);
  await reader.runOrThrow(
    { goto: copy.url },
    {
      check: [
        { textVisible: "Poplar Ceramics" },
        { textVisible: "<img src=/leak>" },
      ],
    },
  );
  assert.deepEqual(copy.listRequests("/leak"), []);

  await app.click("Ledger");
  const [, row, ...rest] = (await exportFile("Export as CSV", "ledger.csv"))
    .trimEnd()
    .split("\n");
  assert.match(
    row,
    /Poplar Ceramics.*a;'=1\+1.*approved,window.*POST .*\/transfers.*verified/,
  );
  assert.deepEqual([rest, site.writes.length], [[], 1]);
});

test("an imported profile signs an agent in, and is deleted once it is not in use", async (t) => {
  const site = await startSite(t, {
    "/": "<script>document.write(localStorage.plan)</script>",
  });
  const cookie = {
    name: "who",
    value: "imported",
    domain: "127.0.0.1",
    path: "/",
    expires: Date.now() / 1000 + 3600,
  };
  const origins = [
    {
      origin: site.url,
      localStorage: [{ name: "plan", value: "Gold member" }],
    },
  ];
  await app.click("Settings");
  await app.click("Profiles");
  await app.click("Import");
  await app.fill("Name", "shop");
  await app.click("Choose the file");
  await app.pickFile(createFile("notes.json", "[1]"));
  await app.waitForText("not a Playwright storage state");
  await app.click("Choose the file");
  await app.pickFile(
    createFile("state.json", JSON.stringify({ cookies: [cookie], origins })),
  );
  await app.click("Delete shop");

  const agent = await app.createAgent(t, { profile: "shop" });
  await agent.runOrThrow(
    { goto: site.url },
    { waitFor: { text: "Gold member" } },
  );
  assert.equal(site.listRequests("/").at(-1).headers.cookie, "who=imported");
  await app.click("Delete");
  await app.waitForText("is in use");
  await agent.close();
  await app.click("Delete");
  await app.waitForText("No profiles yet");
});

test("an agent uploads from a directory only once the operator has added it", async (t) => {
  const directory = createTempDirectory();
  const upload = {
    upload: {
      selector: "input",
      files: [createFile("letter.txt", "Dear reader", directory)],
    },
  };
  const site = await startSite(t, {
    "/": UPLOAD,
    "POST /documents": "Received",
  });
  const agent = await app.createAgent(t);
  assert.equal(
    (await agent.run({ goto: site.url }, upload)).code,
    "NOT_ALLOWED",
  );
  await app.click("Settings");
  await app.click("Sites");
  await app.click("Add a directory");
  await app.pickFile(directory);
  await waitUntil(() => app.find(`Remove ${directory}`));
  await agent.run(upload, SEND);
  await app.click("Live");
  // The window may be watching an earlier test's session.
  await app.click("Waiting: Submit application");
  await app.waitForText("letter.txt");
  await app.click("Approve");
  assert.match(
    (await site.waitForRequest("POST /documents")).body,
    /Dear reader/,
  );
});

test("in a take-over the page's file chooser can be cancelled, and takes a file from anywhere", async (t) => {
  const site = await startSite(t, {
    "/": UPLOAD,
    "POST /documents": "Received",
  });
  await app.openSession(site.url);
  await app.pointAtPage(130, 110);
  await app.click("Cancel");
  await app.waitForAbsence("Choose files");
  await app.pointAtPage(130, 110);
  await app.click("Choose files");
  await app.pickFile(createFile("scan.txt", "A scanned page"));
  await app.waitForAbsence("Choose files");
  await app.pointAtPage(200, 220);
  await waitUntil(() => app.find("Approve"));
  await app.press(KEY.control, KEY.shift, "a");
  assert.match(
    (await site.waitForRequest("POST /documents")).body,
    /scan\.txt[^]*A scanned page/,
  );
});
