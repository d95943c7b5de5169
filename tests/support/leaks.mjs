// Assertions that a marker secret is absent from files and from screenshot pixels.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { startSite } from "./site.mjs";

/** Test pages draw secrets in red and ordinary data in blue. */
export const MARKER_STYLE = `<style>.secret { color: #f00 } .public { color: #00f } .secret, .public { font: bold 24px monospace }</style>`;

function countPixelsInPage(image) {
  const context = new OffscreenCanvas(
    image.naturalWidth,
    image.naturalHeight,
  ).getContext("2d");
  context.drawImage(image, 0, 0);
  const { data } = context.getImageData(
    0,
    0,
    image.naturalWidth,
    image.naturalHeight,
  );
  const counts = { red: 0, blue: 0 };
  for (let index = 0; index < data.length; index += 4) {
    if (data[index] - data[index + 1] > 110) counts.red++;
    if (data[index + 2] - data[index + 1] > 110) counts.blue++;
  }
  document.querySelector("p").textContent = JSON.stringify(counts);
}

/** Decodes `jpeg` in a separate browser session, and returns its `red` and `blue` pixel counts. */
export async function countMarkerPixels(t, app, jpeg) {
  const image = `<img hidden onload="countPixelsInPage(this)" src="data:image/jpeg;base64,${jpeg.toString("base64")}">`;
  const site = await startSite(t, {
    "/": `<script>${countPixelsInPage}</script><p></p>${image}`,
  });
  const steps = [
    { goto: site.url },
    { waitFor: { text: "blue" } },
    { read: { name: "counts", selector: "p" } },
  ];
  const run = await app.api.post("/v1/run", { steps });
  return JSON.parse(run.values.counts);
}

/** The screenshot shows no secret and still shows ordinary data. */
export async function assertCovered(t, app, screenshotId) {
  const { red, blue } = await countMarkerPixels(
    t,
    app,
    await app.api.get(`/v1/pictures/${screenshotId}`),
  );
  assert.equal(red, 0, `screenshot ${screenshotId} shows a secret`);
  assert(
    blue > 100,
    `screenshot ${screenshotId} has only ${blue} pixels of ordinary data`,
  );
}

export function assertAbsentFromJournal(app, pattern) {
  const files = readdirSync(app.dataDir, { withFileTypes: true }).filter(
    (entry) => entry.isFile(),
  );
  assert(files.length > 0);
  for (const { name } of files) {
    const text = readFileSync(join(app.dataDir, name), "latin1");
    const index = text.search(pattern);
    assert(
      index < 0,
      `${name} contains: ${text.slice(Math.max(index - 150, 0), index + 80)}`,
    );
  }
}

/** The run's exports in every format, as one text, without the embedded screenshots. */
export async function exportRun(app, runId) {
  const exports = await Promise.all(
    ["html", "jsonl", "plan"].map((format) =>
      app.runCli(["export", runId, "--format", format]),
    ),
  );
  for (const { status, stderr } of exports) assert.equal(status, 0, stderr);
  return exports
    .map(({ stdout }) => stdout.replaceAll(/base64,[\w+/=]+/g, ""))
    .join("\n");
}
