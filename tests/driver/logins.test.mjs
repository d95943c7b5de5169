import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import { once } from "node:events";
import { readFileSync, readdirSync } from "node:fs";
import { createServer } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { html, redirect, startApp, startSite } from "../support/index.mjs";

const createCookie = (name, attributes) => ({
  name,
  value: "1",
  domain: "127.0.0.1",
  path: "/",
  ...attributes,
});
const importProfile = (app, name, state) =>
  app.operator.call("PUT", `/v1/profiles/${name}`, state);

/** It opens the database "auth" as `database`, and shows what `script` returns. */
const renderStoragePage = (script) => `<script type="module">
  const wait = (request) => new Promise((done) => (request.onsuccess = request.oncomplete = () => done(request.result)));
  const request = indexedDB.open("auth");
  request.onupgradeneeded = () => request.result.createObjectStore("tokens");
  const transaction = (await wait(request)).transaction("tokens", "readwrite");
  const store = transaction.objectStore("tokens");
  document.body.innerHTML = "<output>" + (await (async () => { ${script} })()) + "</output>";
</script><body></body>`;

async function readOutput(app, url) {
  const agent = await app.createAgent(null, { profile: "work" });
  const { values } = await agent.runOrThrow(
    { goto: url },
    { waitFor: "output" },
    { read: { name: "output", selector: "output" } },
  );
  return { agent, output: values.output };
}

test(
  "a profile keeps its cookies and storage when the app is killed",
  { skip: process.platform === "win32" },
  async (t) => {
    const app = await startApp(t);
    const site = await startSite(t, {
      "/set": (request, response) => {
        response.setHeader("set-cookie", "sid=7; HttpOnly");
        html(
          renderStoragePage(
            `localStorage.token = "a"; store.put("b", "token"); await wait(transaction); return "Saved"`,
          ),
        )(request, response);
      },
      "/get": renderStoragePage(
        `return localStorage.token + (await wait(store.get("token")))`,
      ),
    });
    await importProfile(app, "work", { cookies: [] });
    await readOutput(app, `${site.url}/set`);
    await app.stop("SIGKILL");
    await app.start();
    const { agent, output } = await readOutput(app, `${site.url}/get`);
    assert.deepEqual(
      [
        output,
        site.listRequests("/get")[0].headers.cookie,
        site.listRequests("/set").length,
      ],
      ["ab", "sid=7", 1],
    );
    await agent.close();
    assert.equal(
      readFileSync(join(app.dataDir, "profiles/work/login-hosts.txt"), "utf8"),
      "127.0.0.1",
    );
  },
);

test(
  "a request that a profile's browser holds is not sent when the app is killed",
  { skip: process.platform === "win32" },
  async (t) => {
    const app = await startApp(t);
    const site = await startSite(t, {
      "/": `<output>Ready</output><button onclick="fetch('/orders', { method: 'POST', body: 'amount=9.00', keepalive: true })">Continue</button>`,
    });
    await importProfile(app, "work", { cookies: [] });
    const { agent } = await readOutput(app, site.url);
    await agent.run({ click: "button" });
    assert.equal((await agent.waitForCard()).stage, "on_the_wire");
    await app.stop("SIGKILL");
    await app.start();
    // The profile opens again only once its first browser has exited.
    await (await readOutput(app, site.url)).agent.close();
    assert.deepEqual(site.writes, []);
  },
);

test("a large storage state is imported with its IndexedDB", async (t) => {
  const app = await startApp(t);
  const site = await startSite(t, {
    "/": renderStoragePage(`const [plain, tagged, older] = await wait(store.getAll());
      return [localStorage.cache.length, plain.id, tagged.at.getUTCFullYear(), tagged.key[1], older.list[0]]`),
  });
  const records = [
    { key: 1, value: { id: "u7" } },
    {
      key: 2,
      valueEncoded: [
        "o",
        "at",
        { d: "2031-02-03T00:00:00Z" },
        "key",
        { ta: { k: "ui8", b: "AQI=" } },
      ],
    },
    {
      key: 3,
      valueEncoded: {
        id: 1,
        o: [{ k: "list", v: { id: 2, a: [{ v: "NaN" }] } }],
      },
    },
  ];
  const stores = [
    { name: "tokens", autoIncrement: false, indexes: [], records },
  ];
  const origin = {
    origin: site.url,
    localStorage: [{ name: "cache", value: "x".repeat(3_000_000) }],
    indexedDB: [{ name: "auth", version: 1, stores }],
  };
  await importProfile(app, "work", { cookies: [], origins: [origin] });
  assert.equal(
    (await readOutput(app, site.url)).output,
    "3000000,u7,2031,2,NaN",
  );
});

test("an import names a bad cookie, and changes nothing", async (t) => {
  const app = await startApp(t);
  const site = await startSite(t, { "/": "<output>Account</output>" });
  await importProfile(app, "work", { cookies: [createCookie("kept")] });
  for (const [name, cookie] of [
    ["work", createCookie("bad", { value: "a;b" })],
    ["fresh", createCookie("bad", { value: "a;b" })],
    ["fresh", createCookie("bad", { expires: "never" })],
  ]) {
    const { status, body } = await app.operator.request(
      "PUT",
      `/v1/profiles/${name}`,
      { cookies: [createCookie("added"), cookie] },
    );
    assert.equal(status, 400);
    assert.match(body.reason, /cookies\[1\].*"bad"/);
  }
  assert.deepEqual(readdirSync(join(app.dataDir, "profiles")), ["work"]);
  await readOutput(app, site.url);
  assert.equal(site.listRequests("/")[0].headers.cookie, "kept=1");
});

test("an otpauth secret is filled as its current code", async (t) => {
  const site = await startSite(t, {
    "/": `<input aria-label="Code" oninput="fetch('/typed/' + value)">`,
  });
  const env = {
    HOLDPOINT_SECRET_CODE: "otpauth://totp/Aspen?secret=GEZDGNBVGY3TQOJQ",
    HOLDPOINT_SECRET_CODE_SITE: site.url,
  };
  const agent = await (await startApp(t, { env })).createAgent(t);
  const getPeriod = () => Math.floor(Date.now() / 30_000);
  const computeCode = (period) => {
    const counter = Buffer.alloc(8);
    counter.writeUInt32BE(period, 4);
    const digest = createHmac("sha1", "1234567890").update(counter).digest();
    const number = digest.readUInt32BE(digest.at(-1) & 15) & 0x7f_ff_ff_ff;
    return String(number % 1e6).padStart(6, "0");
  };
  const firstPeriod = getPeriod();
  await agent.runOrThrow({ goto: site.url });
  await agent.run({ fill: { selector: "input", secret: "code" } });
  const code = site.requests
    .findLast(({ path }) => path.startsWith("/typed/"))
    .path.slice(7);
  assert.ok([firstPeriod, getPeriod()].map(computeCode).includes(code));
  assert.ok(!(await agent.observe()).snapshot.includes(code));
});

test("HTTP credentials reach only their site, and an approved request is sent once", async (t) => {
  const expected = `Basic ${btoa("clerk:wren-5512")}`;
  const requireLogin = (handler) => (request, response) =>
    request.headers.authorization === expected
      ? handler(request, response)
      : void response
          .writeHead(401, { "www-authenticate": "Basic realm=bank" })
          .end();
  const other = await startSite(t, { "/": "Partner" });
  const site = await startSite(t, {
    "/": requireLogin(
      html(
        `<img src="${other.url}/logo.png"><form method="post" action="/pay"><input name="amount" value="12.00"><button>Pay now</button></form>`,
      ),
    ),
    "POST /pay": requireLogin(redirect("/receipt")),
    "/receipt": requireLogin(html("Payment sent")),
    "/partner": requireLogin(redirect(other.url)),
  });
  const env = {
    HOLDPOINT_SECRET_HTTP_AUTH: "clerk:wren-5512",
    HOLDPOINT_SECRET_HTTP_AUTH_SITE: site.url,
  };
  const app = await startApp(t, { env });
  const agent = await app.createAgent(t);
  await agent.runOrThrow({ goto: site.url });
  const held = await agent.run({
    click: "button",
    expect: { text: "Payment sent" },
  });
  await app.operator.approve(await app.operator.waitForCard());
  const run = await agent.waitForEnd(held);
  assert.equal(run.status, "completed", run.reason);
  assert.equal(site.listRequests("POST /pay").length, 1);
  await agent.run({ goto: `${site.url}/partner` });
  assert.equal(other.listRequests("/").length, 1);
  assert.deepEqual(
    other.requests.filter(({ headers }) => headers.authorization),
    [],
  );
});

test("the system's proxy is used by default, but not for loopback", async (t) => {
  const site = await startSite(t, { "/": "Home" });
  const tunnels = [];
  const proxy = createServer().on("connect", (request, socket) => {
    tunnels.push(`${request.url} ${request.headers["proxy-authorization"]}`);
    socket.on("error", () => {}).write("HTTP/1.1 200 OK\r\n\r\n");
    socket
      .pipe(connect(site.port, "127.0.0.1").on("error", () => {}))
      .pipe(socket);
  });
  await once(proxy.listen(0, "127.0.0.1").unref(), "listening");
  const env = {
    HTTP_PROXY: `http://clerk:p%40s%25@127.0.0.1:${proxy.address().port}`,
  };
  const agent = await (await startApp(t, { env })).createAgent(t);
  await agent.runOrThrow({ goto: site.url });
  assert.deepEqual(tunnels, []);
  await agent.runOrThrow(
    { goto: "http://shop.test/" },
    { check: [{ textVisible: "Home" }] },
  );
  assert.equal(tunnels[0], `shop.test:80 Basic ${btoa("clerk:p@s%")}`);
});

test("the viewport fits in the window, and the window on the screen", async (t) => {
  const site = await startSite(t, {
    "/": `<output></output><script>document.querySelector("output").value = JSON.stringify([
      [innerWidth, outerWidth, screen.width], [innerHeight, outerHeight, screen.height]])</script>`,
  });
  const agent = await (await startApp(t)).createAgent(t);
  const run = await agent.runOrThrow(
    { goto: site.url },
    { read: { name: "sizes", selector: "output" } },
  );
  assert.deepEqual(JSON.parse(run.values.sizes), [
    [1280, 1280, 1920],
    [800, 890, 1080],
  ]);
});

test("the browser has the user agent of one with a window", async (t) => {
  const site = await startSite(t, {
    "/": `<output></output><script>new Worker("/worker.js").onmessage = ({ data }) =>
      (document.body.textContent = ["Ready", navigator.webdriver, navigator.userAgent, data])</script>`,
    "/worker.js": (_, response) =>
      void response
        .writeHead(200, { "content-type": "text/javascript" })
        .end("postMessage(navigator.userAgent)"),
  });
  const agent = await (await startApp(t)).createAgent(t);
  await agent.runOrThrow(
    { goto: site.url },
    { waitFor: { text: "Ready,false,Mozilla" } },
  );
  const { headers } = site.listRequests("/")[0];
  assert.match(headers["sec-ch-ua"], /Chromium/);
  assert.doesNotMatch(
    JSON.stringify([(await agent.observe()).snapshot, headers]),
    /Headless/,
  );
});
