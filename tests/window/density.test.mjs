import assert from "node:assert/strict";
import { test } from "node:test";
import { waitUntil, startSite } from "../support/index.mjs";
import { startWindow } from "./window.mjs";

test("on a dense screen the live page has a pixel for each of the screen's, and agents' pictures keep their size", async (t) => {
  const app = await startWindow(t, { env: { GDK_SCALE: "2" } });
  await app.resize(1600, 1000, 2);
  const site = await startSite(t, {
    "/": `<button style="margin:500px 900px" onclick="this.textContent='Pressed'">Show</button>`,
  });
  const agent = await app.createAgent(t);
  const run = await agent.runOrThrow(
    { goto: site.url },
    { click: "button", expect: { text: "Pressed" } },
    { screenshot: "page" },
  );

  const getCanvasWidths = () =>
    app.execute(() =>
      [...document.querySelectorAll("canvas")].flatMap((element) => [
        element.width,
        element.clientWidth,
      ]),
    );
  const [pixels, shown] = await waitUntil(
    async () => (await getCanvasWidths())[0] > 1280 && getCanvasWidths(),
    "a frame wider than the viewport",
  );
  assert(
    Math.abs(pixels - 2 * shown) <= 2,
    `${pixels} pixels are shown ${shown} wide`,
  );

  const jpeg = await app.api.get(run.screenshots[0].url);
  const startOfFrame = jpeg.indexOf(Buffer.from([0xff, 0xc0]));
  assert.deepEqual(
    [jpeg.readUInt16BE(startOfFrame + 7), jpeg.readUInt16BE(startOfFrame + 5)],
    [1280, 800],
  );
});
