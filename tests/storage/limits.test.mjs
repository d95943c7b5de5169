import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { PAY, renderReviewPage } from "../broker/bank.mjs";
import { waitUntil, startApp, startSite } from "../support/index.mjs";

const MIB = 2 ** 20;
const GIB = 2 ** 30;

async function openPage(t, routes) {
  const app = await startApp(t);
  const site = await startSite(t, routes);
  const agent = await app.createAgent(t);
  await agent.runOrThrow({ goto: site.url });
  return { app, site, agent };
}

const createReadSteps = (count) =>
  Array.from({ length: count }, (_, index) => ({
    read: { name: `v${index}`, selector: "p" },
  }));

test(
  "an approval dispatches nothing once the data directory is deleted",
  { skip: process.platform === "win32" },
  async (t) => {
    const { app, site, agent } = await openPage(t, {
      "/": renderReviewPage("Send money"),
    });
    const run = await agent.run(PAY);
    const card = await agent.waitForCard();
    rmSync(app.dataDir, { recursive: true, maxRetries: 10 });
    await app.operator.approve(card);
    const result = await agent.waitForEnd(run);
    assert.equal(result.code, "JOURNAL_FAILED");
    assert.match(result.reason, /deleted or replaced/);
    assert.deepEqual(site.writes, []);
  },
);

test(
  "the bytes that a plan writes are linear in its length",
  { skip: process.platform !== "linux" },
  async (t) => {
    const { app, agent } = await openPage(t, {
      "/": `<p>${"word ".repeat(2000)}</p>`,
    });
    const getWrittenBytes = () =>
      Number(
        /wchar: (\d+)/.exec(
          readFileSync(`/proc/${app.process.pid}/io`, "utf8"),
        )[1],
      );
    const bytesBefore = getWrittenBytes();
    const run = await app.api.post("/v1/run", {
      session: agent.session,
      steps: createReadSteps(400),
    });
    await app.api.get("/v1/runs");
    assert.equal(Object.keys(run.values).length, 400);
    // Each value has 10 KB. Rewriting the run at each step would average 2 MB a step.
    const bytesPerStep = (getWrittenBytes() - bytesBefore) / 400;
    assert(bytesPerStep < 200_000, `${bytesPerStep} bytes a step`);
  },
);

test("a run that is killed keeps the values and steps that it had finished", async (t) => {
  const { app, agent } = await openPage(t, {
    "/": renderReviewPage("Send money"),
  });
  const { id } = await agent.run(
    ...createReadSteps(3),
    { screenshot: "review" },
    PAY,
  );
  assert.equal((await app.api.get("/v1/runs?limit=1"))[0].stepsDone, 4);
  await app.stop("SIGKILL");
  await app.start();
  const run = await app.api.get(`/v1/runs/${id}`);
  assert.partialDeepStrictEqual(run, {
    code: "STOPPED",
    failedStep: 4,
    screenshots: [{ name: "review" }],
  });
  assert.deepEqual(Object.keys(run.values), ["v0", "v1", "v2"]);
});

test("a result past the limit of a step or of a run is refused", async (t) => {
  const { app, agent } = await openPage(t, { "/": "<p>Text</p>" });
  const runSteps = (steps) =>
    app.api.post("/v1/run", {
      session: agent.session,
      steps: steps.map((step) => ({ ...step, timeout: 120_000 })),
    });
  const tooLarge = await runSteps([{ eval: `"-".repeat(${17 * MIB})` }]);
  assert.equal(tooLarge.code, "LIMIT_REACHED");
  assert.match(tooLarge.reason, /limit for one step is 16 MiB/);

  const tooMany = await runSteps([
    ...Array(5).fill({ eval: `"-".repeat(${13 * MIB})` }),
    ...createReadSteps(1),
  ]);
  assert.deepEqual([tooMany.code, tooMany.failedStep], ["LIMIT_REACHED", 5]);
  assert.match(tooMany.reason, /limit is 64 MiB/);
  assert.equal(tooMany.steps[4].result.length, 13 * MIB);
  await agent.runOrThrow(...createReadSteps(1));
});

test("a download past the limit of a file or of a session is cancelled", async (t) => {
  const closedSizes = [];
  const { app, site, agent } = await openPage(t, {
    "/": "<p>Reports</p>",
    "/file": ({ query }, response) => {
      const headers = {
        "content-type": "application/zip",
        "content-disposition": "attachment",
        "content-length": query.get("size"),
      };
      response.on("close", () => closedSizes.push(Number(query.get("size"))));
      response.writeHead(200, headers).write(Buffer.alloc(4096));
    },
  });
  const directory = join(app.dataDir, "downloads", agent.session);
  const countFiles = () =>
    existsSync(directory) ? readdirSync(directory).length : 0;
  const notices = [];
  const downloadFile = async (size) =>
    notices.push(
      ...((await agent.run({ goto: `${site.url}/file?size=${size}` }))
        .notices ?? []),
    );
  const waitForNotice = (pattern) =>
    waitUntil(async () => {
      notices.push(
        ...((await agent.runOrThrow({ waitFor: "p" })).notices ?? []),
      );
      return pattern.test(notices.join());
    }, `a notice that matches ${pattern}`);

  await downloadFile(3 * GIB);
  await waitForNotice(/cancelled: .* the limit is 2 GiB/);
  await waitUntil(
    () => closedSizes.length === 1 && countFiles() === 0,
    "the download to be removed",
  );
  for (const index of [1, 2]) {
    await downloadFile(2 * GIB - index);
    await waitUntil(() => countFiles() === index, `download ${index} to start`);
  }
  await downloadFile(GIB);
  await waitForNotice(
    /cancelled: the downloads of one session are limited to 4 GiB/,
  );
  await waitUntil(() => closedSizes.length === 2, "the connection to close");
  assert.deepEqual(closedSizes, [3 * GIB, GIB]);
});
