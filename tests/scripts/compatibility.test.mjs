// One broad Playwright script gives the same results through Holdpoint as on bare Chromium.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { chromium } from "playwright-core";
import {
  createTempDirectory,
  json,
  startApp,
  startSite,
} from "../support/index.mjs";
import { openCdpSession, startBareChromium } from "./support.mjs";

const scope = { after };
const FIELD = `<label>Town <input></label><button onclick="this.textContent = document.querySelector('input').value">Show</button>`;
const otherSite = await startSite(
  scope,
  { "/field": FIELD },
  { host: "localhost" },
);
const site = await startSite(scope, {
  "/": "<title>Start</title><h1>Start</h1>",
  "/field": FIELD,
  "/frames": `<iframe name="same" src="/field"></iframe><iframe name="other" src="${otherSite.url}/field"></iframe>`,
  "/popups": `<button onclick="window.open('/field')">Open</button><a href="${otherSite.url}/field" target="_blank">Help</a>`,
  "/dialogs": `<button onclick="this.textContent = [alert('Hello'), confirm('Show more?'), confirm('Show less?'), prompt('Town?')].join()">Ask</button>`,
  "/files": `<input type="file"><a href="/report.csv">Report</a>`,
  "/report.csv": (_, response) =>
    void response
      .writeHead(200, { "content-disposition": "attachment" })
      .end("a,b"),
  "/controls": `<input type="checkbox"><select><option>One<option>Two</select><textarea></textarea>
    <p id="item" draggable="true">Item</p><p id="bin" ondragover="event.preventDefault()" ondrop="this.textContent = 'Dropped'">List</p>
    <p id="log" onmouseover="this.append(' hover')" ondblclick="this.append(' double')" oncontextmenu="this.append(' right'); return false">Log</p>`,
  "/data": json({ source: "server" }),
  "WS /echo": (message, socket) => socket.send(message.body),
});
const uploadPath = join(createTempDirectory(), "notes.txt");
writeFileSync(uploadPath, "Notes");

const app = await startApp(scope);
await app.operator.updatePolicy({
  uploadFolders: [join(uploadPath, "..")],
});
const endpoints = [
  await startBareChromium(scope),
  (await openCdpSession(scope, app)).cdpUrl,
];
const browsers = await Promise.all(
  endpoints.map((url) => chromium.connectOverCDP(url)),
);
after(() => Promise.all(browsers.map((browser) => browser.close())));

async function typeAndShow(frame, text) {
  await frame.getByLabel("Town").fill(text);
  await frame.getByRole("button").click();
  return frame.getByRole("button").textContent();
}
const fetchText = (page, path) =>
  page.evaluate(
    (url) =>
      fetch(url).then(
        (response) => response.text(),
        () => "failed",
      ),
    path,
  );

/** Each has the result that it must give, the path that it starts at, and the options of its context. */
const SCENARIOS = {
  frames: {
    path: "/frames",
    expected: ["Cork", "Oslo"],
    run: async (page) => [
      await typeAndShow(page.frameLocator("[name=same]"), "Cork"),
      await typeAndShow(page.frameLocator("[name=other]"), "Oslo"),
    ],
  },
  popups: {
    path: "/popups",
    expected: ["Cork", 7, "Cork", 7],
    async run(page) {
      await page.context().addInitScript("window.marker = 7");
      const results = [];
      for (const text of ["Open", "Help"]) {
        const [popup] = await Promise.all([
          page.context().waitForEvent("page"),
          page.getByText(text).click(),
        ]);
        results.push(
          await typeAndShow(popup, "Cork"),
          await popup.evaluate("window.marker"),
        );
        await popup.close();
      }
      return results;
    },
  },
  dialogs: {
    path: "/dialogs",
    expected: [["alert", "confirm", "confirm", "prompt"], ",true,false,Cork"],
    async run(page) {
      const types = [];
      page.on("dialog", (dialog) =>
        types.push(dialog.type()) === 3
          ? dialog.dismiss()
          : dialog.accept("Cork"),
      );
      await page.click("button");
      return [types, await page.textContent("button")];
    },
  },
  uploads: {
    path: "/files",
    expected: ["Notes", "Buffer"],
    async run(page) {
      const readFile = () =>
        page.locator("input").evaluate((input) => input.files[0].text());
      const [chooser] = await Promise.all([
        page.waitForEvent("filechooser"),
        page.click("input"),
      ]);
      await chooser.setFiles(uploadPath);
      const first = await readFile();
      await page.setInputFiles("input", {
        name: "a.txt",
        mimeType: "text/plain",
        buffer: Buffer.from("Buffer"),
      });
      return [first, await readFile()];
    },
  },
  downloads: {
    path: "/files",
    expected: ["report.csv", "a,b"],
    async run(page) {
      const [download] = await Promise.all([
        page.waitForEvent("download"),
        page.click("a"),
      ]);
      return [
        download.suggestedFilename(),
        readFileSync(await download.path(), "utf8"),
      ];
    },
  },
  "screenshots and PDF": {
    options: { viewport: { width: 500, height: 400 }, deviceScaleFactor: 2 },
    expected: [1000, 800, "%PDF"],
    async run(page) {
      const png = await page.screenshot();
      return [
        png.readUInt32BE(16),
        png.readUInt32BE(20),
        (await page.pdf()).toString("ascii", 0, 4),
      ];
    },
  },
  routes: {
    expected: ["mock", "failed", '{"source":"server"}', 200],
    async run(page) {
      await page.route("**/mocked", (route) => route.fulfill({ body: "mock" }));
      await page.route("**/blocked", (route) => route.abort());
      await page.route("**/moved", (route) =>
        route.continue({ url: `${site.url}/data` }),
      );
      const texts = [
        await fetchText(page, "/mocked"),
        await fetchText(page, "/blocked"),
        await fetchText(page, "/moved"),
      ];
      const [response] = await Promise.all([
        page.waitForResponse("**/data"),
        fetchText(page, "/data"),
      ]);
      await response.allHeaders();
      return [...texts, response.status()];
    },
  },
  emulation: {
    path: "/field",
    options: {
      locale: "de-DE",
      timezoneId: "Asia/Tokyo",
      colorScheme: "dark",
      userAgent: "Probe",
      hasTouch: true,
      isMobile: true,
      geolocation: { latitude: 53, longitude: -9 },
      permissions: ["geolocation"],
    },
    expected: [["de-DE", -540, true, "Probe", 53], "Cork", "failed"],
    async run(page) {
      const values = await page.evaluate(async () => [
        navigator.language,
        new Date().getTimezoneOffset(),
        matchMedia("(prefers-color-scheme: dark)").matches,
        navigator.userAgent,
        (
          await new Promise((resolve, reject) =>
            navigator.geolocation.getCurrentPosition(resolve, reject),
          )
        ).coords.latitude,
      ]);
      await page.fill("input", "Cork");
      await page.tap("button");
      await page.context().setOffline(true);
      return [
        values,
        await page.textContent("button"),
        await fetchText(page, "/data"),
      ];
    },
  },
  "several contexts": {
    expected: ["theme=dark", "", "Cork", "Oslo"],
    path: "/field",
    async run(page, browser) {
      await page
        .context()
        .addCookies([{ name: "theme", value: "dark", url: site.url }]);
      const second = await browser.newPage();
      await second.goto(`${site.url}/field`);
      const cookies = [
        await page.evaluate("document.cookie"),
        await second.evaluate("document.cookie"),
      ];
      const texts = await Promise.all([
        typeAndShow(page, "Cork"),
        typeAndShow(second, "Oslo"),
      ]);
      await second.close();
      return [...cookies, ...texts];
    },
  },
  "keyboard and pointer": {
    path: "/controls",
    expected: [true, "Two", "a b\nC", "Dropped", "Log hover double right"],
    async run(page) {
      await page.check("input");
      await page.selectOption("select", "Two");
      await page.locator("textarea").pressSequentially("a bx");
      for (const key of ["Backspace", "Enter", "Shift+C"])
        await page.keyboard.press(key);
      await page.dragAndDrop("#item", "#bin");
      await page.dblclick("#log");
      await page.click("#log", { button: "right" });
      return [
        await page.isChecked("input"),
        await page.inputValue("select"),
        await page.inputValue("textarea"),
        await page.textContent("#bin"),
        await page.textContent("#log"),
      ];
    },
  },
  "history and content": {
    expected: ["Start", "/field", 200, "Set", "Data"],
    async run(page) {
      await page.goto(`${site.url}/field`);
      await page.goBack();
      const results = [
        await page.title(),
        new URL((await page.goForward()).url()).pathname,
        (await page.reload()).status(),
      ];
      await page.setContent("<h1>Set</h1>");
      results.push(await page.textContent("h1"));
      await page.goto("data:text/html,<h1>Data</h1>");
      return [...results, await page.textContent("h1")];
    },
  },
  "bindings, handles, the console and sockets": {
    expected: [6, ["left"], "Hello", "ping"],
    async run(page) {
      await page.exposeFunction("double", (number) => number * 2);
      const properties = await (
        await page.evaluateHandle("({ left: 1 })")
      ).getProperties();
      const [message] = await Promise.all([
        page.waitForEvent("console", (line) => line.type() === "log"),
        page.evaluate("console.log('Hello')"),
      ]);
      const echo = await page.evaluate(async () => {
        const socket = new WebSocket("/echo");
        socket.addEventListener("open", () => socket.send("ping"));
        return (
          await new Promise((resolve) =>
            socket.addEventListener("message", resolve),
          )
        ).data;
      });
      return [
        await page.evaluate("double(3)"),
        [...properties.keys()],
        message.text(),
        echo,
      ];
    },
  },
};

for (const [name, { path = "/", options, expected, run }] of Object.entries(
  SCENARIOS,
)) {
  test(name, { timeout: 60_000 }, async () => {
    const results = [];
    for (const browser of browsers) {
      await using context = await browser.newContext(options);
      const page = await context.newPage();
      await page.goto(site.url + path);
      results.push(await run(page, browser));
    }
    assert.deepEqual(results, [expected, expected]);
  });
}
