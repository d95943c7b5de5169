import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { startApp, startSite } from "../support/index.mjs";
import { renderReviewPage, visitSite } from "./bank.mjs";

test("a second app on the same data directory says so, and the first works on", async (t) => {
  const app = await startApp(t);
  const second = await app.runCli(["serve", "--port", "0"]);
  assert.notEqual(second.status, 0);
  assert.match(second.stderr, /already running/);
  await visitSite(t, app, await startSite(t, { "/": renderReviewPage("") }));
});

test("an app whose journal is damaged says where it kept it, and starts", async (t) => {
  const app = await startApp(t);
  await app.stop();
  const damage = "not a journal ".repeat(1000);
  writeFileSync(join(app.dataDir, "journal.sqlite"), damage);
  await app.start();
  await visitSite(t, app, await startSite(t, { "/": renderReviewPage("") }));
  assert.match(app.output, /damaged-journal-1/);
  assert.equal(
    readFileSync(
      join(app.dataDir, "damaged-journal-1", "journal.sqlite"),
      "utf8",
    ),
    damage,
  );
});
