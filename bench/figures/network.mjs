// The cost of the gate and the relay, beside the same Chromium with neither. The pages time themselves and report by a GET.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import {
  createTempDirectory,
  html,
  startApp,
  startSite,
} from "../../tests/support/index.mjs";
import { openBareTab, startBare } from "../bare.mjs";
import {
  measureInterleaved,
  computeMedian,
  readCpuMs,
  readMemoryMegabytes,
  range,
} from "../measure.mjs";

const startDirectBrowser = async (scope, url) => void startBare(scope, url);

/** The floor for any gate: each request that `patterns` match is paused and let go at once, with no relay and no judging. */
const startPausingBrowser = async (scope, url, patterns = [{}]) => {
  const { send, events } = startBare(scope, url);
  events.on("Fetch.requestPaused", ({ requestId }) =>
    send("Fetch.continueRequest", { requestId }),
  );
  await send("Fetch.enable", { patterns });
};

/** The floor for a gate that also reads the response to an upload. Chromium reports the body at both pauses. */
const startResponsePausingBrowser = (scope, url) =>
  startPausingBrowser(scope, url, [
    {},
    { urlPattern: "*/publish", requestStage: "Response" },
  ]);

const startSupervisedBrowser = async (scope, url) => {
  const app = await startApp(scope);
  const agent = await app.createAgent(scope);
  await agent.runOrThrow({ goto: url });
  return { app, agent };
};

/** A page that lets the browser finish starting before it goes to `path`. */
const renderDelayedRedirect = (path) =>
  `<script>setTimeout(() => location = "${path}", 1500)</script>`;
const waitForTiming = async (site, count) =>
  Number((await site.waitForRequest("/timing", count)).query.get("ms"));
const compareWithBare = (ours, bare, key) => ({
  unit: "ms",
  value: ours[key],
  base: { description: "Chromium alone", value: bare[key] },
});

export async function* measurePageLoad({ rounds, size }) {
  const [count, loads] = [size(200, 6), size(5, 2)];
  const page = `${range(count)
    .map((n) => `<img src="/tile.png?n=${n}" width="20" height="20">`)
    .join("")}
    <script>onload = async () => {
      await fetch("/timing?ms=" + performance.now());
      const n = Number(location.search.slice(3));
      if (n < ${loads}) setTimeout(() => location = "/tiles?n=" + (n + 1), 200);
    }</script>`;
  const delayRoute = (route) => () => sleep(20, route);
  // Not an SVG: each of those is a document, and building them would hide the network's time.
  const icon = readFileSync(new URL("../../icons/32x32.png", import.meta.url));
  const serveTile = (_, response) =>
    void response
      .writeHead(200, {
        "content-type": "image/png",
        "cache-control": "no-store",
      })
      .end(icon);
  const [ours, bare, floor] = await measureInterleaved(
    rounds,
    [startSupervisedBrowser, startDirectBrowser, startPausingBrowser],
    async (open, turn) => {
      const site = await startSite(turn, {
        "/": renderDelayedRedirect("/tiles?n=0"),
        "/tiles": delayRoute(page),
        "/tile.png": delayRoute(serveTile),
        "/timing": "",
      });
      await open(turn, site.url);
      return {
        load: computeMedian(
          await Promise.all(
            range(loads).map((n) => waitForTiming(site, n + 2)),
          ),
        ),
      };
    },
  );
  yield {
    description: `Loading ${count} resources, each 20 ms away`,
    times: 1.05,
    ...compareWithBare(ours, bare, "load"),
  };
  yield {
    description: "That load, beside its floor",
    unit: "ms",
    value: ours.load,
    base: {
      description: "Chromium that only pauses each request",
      value: floor.load,
    },
  };
}

const TIMING_SCRIPT = `const timed = async (work) => {
  const start = performance.now();
  const result = await work();
  await fetch("/timing?ms=" + (performance.now() - start));
  return result;
};`;

/** Chromium reports a form's file to the gate without its bytes, unlike a body in memory. */
async function measureFileUpload(rounds, file) {
  const directory = createTempDirectory();
  const path = join(directory, "archive.bin");
  writeFileSync(path, file);
  const page = `<form><input type="file" name="archive"></form><script>${TIMING_SCRIPT}
    onchange = () => timed(() => fetch("/documents/publish", { method: "POST", body: new FormData(document.forms[0]) }));
  </script>`;
  async function uploadSupervised(scope, url) {
    const { app, agent } = await startSupervisedBrowser(scope, url);
    await app.operator.call("PUT", "/v1/policy", {
      ...(await app.operator.get("/v1/policy")),
      uploadFolders: [directory],
    });
    await Promise.all([
      agent.run({
        upload: { selector: "input", files: [path] },
        expect: { response: { url: "/timing" } },
      }),
      agent.waitForCard().then((card) => app.operator.approve(card)),
    ]);
  }
  async function uploadDirectly(scope, url) {
    const tab = await openBareTab(scope);
    await tab.visit(url);
    await tab.chooseFile("input", path);
  }
  const [ours, bare] = await measureInterleaved(
    rounds,
    [uploadSupervised, uploadDirectly],
    async (upload, turn) => {
      const site = await startSite(turn, { "/": page, "/timing": "" });
      await upload(turn, site.url);
      const ms = await waitForTiming(site, 1);
      assert.ok(site.writes[0].bytes.includes(file));
      return { ms };
    },
  );
  return compareWithBare(ours, bare, "ms");
}

export async function* measureTransfer({ rounds, size }) {
  const count = size(100, 2);
  const file = Buffer.alloc(count * 1e6, "holdpoint");
  const page = `<script type="module">${TIMING_SCRIPT}
    const body = await timed(async () => (await fetch("/file", { cache: "no-store" })).blob());
    await timed(() => fetch("/documents/publish", { method: "POST", body }));
  </script>`;
  const [ours, bare, requestFloor, responseFloor] = await measureInterleaved(
    rounds,
    [
      startSupervisedBrowser,
      startDirectBrowser,
      startPausingBrowser,
      startResponsePausingBrowser,
    ],
    async (open, turn) => {
      const site = await startSite(turn, {
        "/": renderDelayedRedirect("/copy"),
        "/copy": html(page),
        "/file": (_, response) =>
          void response
            .writeHead(200, { "content-type": "application/octet-stream" })
            .end(file),
        "/timing": "",
      });
      const { app, agent } = (await open(turn, site.url)) ?? {};
      const before = app && readMemoryMegabytes(app.process.pid, "VmHWM");
      const cpuMsBefore = app && readCpuMs(app.process.pid);
      await app?.operator.approve(await agent.waitForCard());
      const [download, whole] = [
        await waitForTiming(site, 1),
        await waitForTiming(site, 2),
      ];
      const [sent] = site.writes;
      if (!sent.bytes.equals(file))
        throw new Error("the upload is not the download");
      const growth = app
        ? readMemoryMegabytes(app.process.pid, "VmHWM") - before
        : 0;
      const cpuMs = app ? readCpuMs(app.process.pid) - cpuMsBefore : 0;
      return {
        download,
        whole,
        upload: sent.endedAt - sent.startedAt,
        growth,
        cpuMs,
      };
    },
  );
  // 80% of the rate is 1.25 times the time.
  yield {
    description: `Downloading ${count} MB`,
    times: 1.25,
    ...compareWithBare(ours, bare, "download"),
  };
  yield {
    description: `Uploading ${count} MB from memory, first byte to last`,
    times: 1.25,
    ...compareWithBare(ours, bare, "upload"),
  };
  yield {
    description: "That upload as the page sees it, hold and approval included",
    times: 2,
    ...compareWithBare(ours, bare, "whole"),
  };
  for (const [description, floor] of [
    ["Chromium that only pauses the request", requestFloor],
    ["Chromium that only pauses the request and its response", responseFloor],
  ])
    yield {
      description: "That upload, beside a floor",
      unit: "ms",
      value: ours.whole,
      base: { description, value: floor.whole },
    };
  yield {
    description: "The app's processor time during both",
    unit: "ms",
    value: ours.cpuMs,
  };
  yield {
    description: "Growth of peak memory during both",
    unit: "MB",
    value: ours.growth,
    under: 50,
  };
  yield {
    description: `Uploading ${count} MB from a file input, as the page sees it`,
    times: 2,
    ...(await measureFileUpload(rounds, file)),
  };
}
