import assert from "node:assert/strict";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { after, test } from "node:test";
import {
  findFreePort,
  spawnHoldpoint,
  startApp,
  startSite,
  createTempDirectory,
} from "../support/index.mjs";
import { createBankRoutes, SEND } from "./support.mjs";

const app = await startApp({ after });
const run = (steps, args = [], on = app) =>
  on.runCli(["run", "-", ...args], { input: JSON.stringify(steps) });

test("a plan file saved on Windows runs, prints JSON and saves its screenshots", async (t) => {
  const site = await startSite(t, { "/": "<h1>Café</h1>" });
  const [file, directory] = [
    join(createTempDirectory(), "my plan.json"),
    join(createTempDirectory(), "shots"),
  ];
  const steps = [
    { goto: site.url },
    { waitFor: { text: "Café" } },
    { screenshot: "../up" },
  ];
  writeFileSync(
    file,
    `\ufeff${JSON.stringify(steps, null, 2).replaceAll("\n", "\r\n")}`,
  );
  const { status, stdout } = await app.runCli([
    "run",
    file,
    "--screenshots",
    directory,
  ]);
  assert.deepEqual([status, JSON.parse(stdout).status], [0, "completed"]);
  assert.deepEqual(readdirSync(directory), ["01----up.jpg"]);

  const { id } = JSON.parse(stdout);
  assert.equal(
    JSON.parse((await app.runCli(["runs", "--status", "completed"])).stdout)[0]
      .id,
    id,
  );
  assert.deepEqual(
    JSON.parse((await app.runCli(["export", id, "--format", "plan"])).stdout)
      .steps,
    steps,
  );
  assert.match((await app.runCli(["export", id])).stdout, /^<!doctype html>/i);
});

test("a failed run exits 1, and an invalid or missing plan 2", async (t) => {
  const site = await startSite(t, { "/": "Hello" });
  assert.equal(
    (await run([{ goto: site.url }, { check: [{ textVisible: "Goodbye" }] }]))
      .status,
    1,
  );
  const typo = await app.runCli(["run", "-"], {
    input: '[\n{"goto": "http://127.0.0.1/"},\n{"clik": "a"}\n]',
  });
  assert.equal(typo.status, 2);
  assert.match(typo.stderr, /Step 1, line 3: `clik` .* `click`/);
  assert.equal(
    (await app.runCli(["run", join(createTempDirectory(), "none.json")]))
      .status,
    2,
  );
});

test("an unknown outcome exits 3 and is listed", async (t) => {
  const site = await startSite(
    t,
    createBankRoutes(() => undefined),
  );
  const running = run([{ goto: site.url }, { ...SEND, timeout: 1000 }]);
  await app.operator.approve(await app.operator.waitForCard());
  assert.equal((await running).status, 3);
  assert.deepEqual(
    JSON.parse((await app.runCli(["outcomes"])).stdout)[0].sites,
    [site.url],
  );
});

test("an app that dies during a run gives 3, since steps may have run", async (t) => {
  const [own, site] = [
    await startApp(t),
    await startSite(
      t,
      createBankRoutes(() => undefined),
    ),
  ];
  const running = run(
    [{ goto: site.url }, { ...SEND, timeout: 60_000 }],
    [],
    own,
  );
  await own.operator.approve(await own.operator.waitForCard());
  await site.waitForRequest("POST /transfers");
  await own.stop("SIGKILL");
  assert.equal((await running).status, 3);
});

test(
  "Ctrl-C stops the run and takes its card down",
  { skip: process.platform === "win32" },
  async (t) => {
    const site = await startSite(t, createBankRoutes());
    const child = spawnHoldpoint(["run", "-"], app.clientEnv);
    child.stdin.end(JSON.stringify([{ goto: site.url }, SEND]));
    await app.operator.waitForCard();
    child.kill("SIGINT");
    assert.equal(JSON.parse(await text(child.stdout)).code, "STOPPED");
    assert.deepEqual(
      [await child.exited, await app.operator.listCards(), site.writes],
      [1, [], []],
    );
  },
);

test("check needs no app, and its exit status says whether the plan is safe", async () => {
  const checkPlan = (steps) =>
    app.runCli(["check", "-"], {
      input: JSON.stringify(steps),
      env: { HOLDPOINT_URL: "", HOLDPOINT_DATA_DIR: createTempDirectory() },
    });
  assert.equal(
    (await checkPlan([{ click: "#next" }, { waitFor: "#there" }])).status,
    0,
  );
  const risky = await checkPlan([
    { click: "#next" },
    { waitFor: "#recommended" },
  ]);
  assert.deepEqual(
    [risky.status, JSON.parse(risky.stdout).splitBefore],
    [1, [1]],
  );
});

test("no app, a busy port and a missing browser each say what to do", async (t) => {
  const absent = await app.runCli(["run", "-"], {
    input: '[{"press": "a"}]',
    env: { HOLDPOINT_URL: `http://127.0.0.1:${await findFreePort()}` },
  });
  assert.deepEqual(
    [absent.status, /not running.*holdpoint serve/.test(absent.stderr)],
    [1, true],
  );

  const site = await startSite(t);
  const busy = await app.runCli([
    "serve",
    "--port",
    String(site.port),
    "--data-dir",
    createTempDirectory(),
  ]);
  assert.deepEqual(
    [busy.status, /Cannot listen.*--port/.test(busy.stderr)],
    [1, true],
  );

  const env = {
    HOLDPOINT_URL: "",
    HOLDPOINT_DATA_DIR: createTempDirectory(),
    HOLDPOINT_BROWSER: join(createTempDirectory(), "no-browser"),
  };
  const doctor = await app.runCli(["doctor"], { env });
  assert.deepEqual(
    [doctor.status, /FAIL browser.*HOLDPOINT_BROWSER/.test(doctor.stdout)],
    [1, true],
    doctor.stdout,
  );
});

test("doctor passes on a working app, and completions name the commands", async () => {
  const { status, stdout } = await app.runCli(["doctor"]);
  assert.equal(status, 0, stdout);
  assert.match((await app.runCli(["completions", "bash"])).stdout, /outcomes/);
});

test(
  "SIGTERM ends the app cleanly",
  { skip: process.platform === "win32" },
  async (t) => {
    const own = await startApp(t);
    await own.createAgent();
    assert.equal(await own.stop("SIGTERM"), 0);
    assert.ok(!readdirSync(own.dataDir).includes("api-url"));
  },
);
