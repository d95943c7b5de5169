// Opens the data directory that the release with journal format 1 recorded.
import assert from "node:assert/strict";
import { cpSync, globSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { test } from "node:test";
import { startApp, createTempDirectory } from "../support/index.mjs";
import expected from "./format-1-expected.json" with { type: "json" };
import { BANK, MARKER_SECRETS, SHOP, startSites } from "./format-1-sites.mjs";

const FIXTURE_DIRECTORY = join(import.meta.dirname, "format-1");
const PAY_STEP = { click: "#pay", expect: { text: "Payment sent" } };

async function startUpgradedApp(t, setupSql = "") {
  const dataDir = createTempDirectory();
  cpSync(FIXTURE_DIRECTORY, dataDir, { recursive: true });
  const database = new DatabaseSync(join(dataDir, "journal.sqlite"));
  database.exec(setupSql);
  database.close();
  const { site, env } = await startSites(t);
  return { site, app: await startApp(t, { dataDir, env }) };
}

test("format 1 opens with all its records, and without its secrets", async (t) => {
  const { app } = await startUpgradedApp(t);
  assert.deepEqual(globSync("damaged-journal-*", { cwd: app.dataDir }), []);
  assert.partialDeepStrictEqual(
    await app.operator.get("/v1/policy"),
    expected.policy,
  );
  assert.partialDeepStrictEqual(
    await app.operator.listOutcomes(),
    expected.outcomes,
  );
  const runs = await app.api.get("/v1/runs");
  const omitUrls = (summaries) =>
    summaries.map((summary) => ({
      ...summary,
      url: summary.url.split("?")[0],
    }));
  assert.partialDeepStrictEqual(omitUrls(runs), omitUrls(expected.runs));

  const accountRun = await app.api.get(`/v1/runs/${expected.accountRunId}`);
  assert.equal(accountRun.values.balance, "Balance 100.00 EUR");
  assert.equal(accountRun.values.card, "Card •••• 1881");
  for (const id of readdirSync(join(FIXTURE_DIRECTORY, "pictures"))) {
    assert.deepEqual(
      await app.api.get(`/v1/pictures/${id}`),
      readFileSync(join(FIXTURE_DIRECTORY, "pictures", id)),
    );
  }

  const decisions = [];
  for (const { id, steps: stepCount } of runs.toReversed()) {
    const text = String(await app.api.get(`/v1/runs/${id}/export.jsonl`));
    const lines = text.trim().split("\n").map(JSON.parse);
    assert.equal(lines.filter((line) => line.step).length, stepCount);
    decisions.push(
      ...lines
        .filter((line) => line.receipt)
        .map((line) => [line.receipt.end, line.outcome?.state]),
    );
  }
  assert.deepEqual(decisions, [
    ["denied", undefined],
    ["approved", "verified"],
    ["approved", "unknown"],
  ]);

  for (const name of globSync("journal.sqlite*", { cwd: app.dataDir })) {
    const bytes = readFileSync(join(app.dataDir, name));
    assert.deepEqual(
      Object.values(MARKER_SECRETS).filter((secret) => bytes.includes(secret)),
      [],
      name,
    );
  }
});

test("a pending outcome and a blocked site of format 1 still block", async (t) => {
  const { app, site } = await startUpgradedApp(t);
  const agent = await app.createAgent(t);
  assert.equal(
    (await agent.run({ goto: `${BANK}/transfer` }, PAY_STEP)).code,
    "OUTCOME_PENDING",
  );
  assert.equal(
    (await agent.run({ goto: "https://blocked.test/" })).code,
    "NOT_ALLOWED",
  );
  assert.deepEqual(site.writes, []);
});

test("a payment of format 1 is recognised when it is repeated", async (t) => {
  // A submit counts as a repeat for a day, so the recorded ones are moved to the present.
  const now = Date.now();
  const sql = `UPDATE outcomes SET dispatched_at = ${now}, body = json_set(body, '$.dispatchedAt', ${now})`;
  const { app } = await startUpgradedApp(t, sql);
  const agent = await app.createAgent(t);
  await agent.run({ goto: `${SHOP}/checkout` }, PAY_STEP);
  assert.partialDeepStrictEqual(await agent.waitForCard(), {
    repeats: now,
    newSite: false,
    newPayee: false,
  });
});

test("an outcome with a renamed key still blocks its site until it is settled", async (t) => {
  const { app, site } = await startUpgradedApp(
    t,
    `UPDATE outcomes SET body = replace(body, '"sites":', '"origins":')`,
  );
  const agent = await app.createAgent(t);
  assert.equal(
    (await agent.run({ goto: `${BANK}/transfer` }, PAY_STEP)).code,
    "OUTCOME_PENDING",
  );
  await app.operator.settle(
    await app.operator.waitForOutcome(),
    "did_not_happen",
  );
  assert.equal((await agent.run(PAY_STEP)).status, "awaiting_approval");
  assert.deepEqual(site.writes, []);
});
