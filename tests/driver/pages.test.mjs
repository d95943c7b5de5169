// Observations, overlays, waiting and searching.
import assert from "node:assert/strict";
import { test } from "node:test";
import { json } from "../support/index.mjs";
import {
  createButtonTarget,
  createFillStep,
  findRefs,
  openTestPage,
} from "./page.mjs";

test("an outline has the page's text and controls, and nothing hidden or secret", async (t) => {
  const page = await openTestPage(
    t,
    `<h1>Basket</h1><p>Was <del>$9</del>, now <b>$5</b></p><p hidden>Unseen</p><p style="position: absolute; left: -9999px">Unseen</p>
    <details><summary>More</summary>Unseen</details><table><tr><th>Item<th>Price<tr><td>Mug<td>$5</table><a href="/help?x=1">Help</a>
    <label>Password <input type="password" value="Unseen"></label><input autocomplete="cc-number" placeholder="Card" value="4111">`,
  );
  assert.equal(
    await page.readSnapshot(),
    `- heading "Basket" [level=1]
- text: Was ~~$9~~, now $5
- button "More" [collapsed] [ref=e1]
- table
  - row: Item | Price
  - row: Mug | $5
- link "Help" [ref=e2] /help?x=1
- textbox "Password" [type=password] [ref=e3]: ••••••
- textbox "Card" [ref=e4]: ••••••`,
  );
});

test("a long page is cut with a mark, and the rest or one part can be asked for", async (t) => {
  const rows = Array.from(
    { length: 3000 },
    (_, index) =>
      `<li id="r${index}">Entry number ${index} <button>Show</button>`,
  );
  const page = await openTestPage(t, `<ul>${rows.join("")}</ul>`);
  let [text, offset] = ["", 0];
  do {
    const { snapshot, nextOffset } = await page.agent.observe({ offset });
    assert.equal(snapshot.includes("[cut here"), nextOffset !== undefined);
    [text, offset] = [text + snapshot, nextOffset];
  } while (offset);
  assert.equal(text.match(/Entry number/g).length, 3000);
  assert.match(
    await page.readSnapshot({ within: "#r2999" }),
    /^- listitem\n.*Entry number 2999\n.*button "Show" \[ref=\w+\]$/,
  );
});

test("a card shows the visible summary around a button whose own form is empty", async (t) => {
  const page = await openTestPage(
    t,
    `<nav>Sale $1</nav><main><h1>Preview</h1><address>4 Mill Lane</address><table><tr><td><p>Teapot</p><td>£18.00<tr><th>Total<td>£21.50</table>
    <p style="opacity: 0">Unseen</p><p style="font-size: 0">Unseen</p><div><form method="post"><button>Place order</button></form></div></main>`,
  );
  await page.agent.run({
    click: createButtonTarget("Place order"),
    expect: { text: "Thanks" },
  });
  const { summary } = (await page.agent.waitForCard()).facts;
  for (const line of ["4 Mill Lane", "Teapot £18.00", "Total £21.50"])
    assert(summary.includes(line), `${line} in ${summary}`);
  assert.doesNotMatch(summary.join(), /Unseen|Sale/);
});

test("text with a font size of 0 is not in the outline, unlike its children with a size", async (t) => {
  const page = await openTestPage(
    t,
    `<p style="font-size: 0">Total $1.00 <span style="font-size: 16px">Total</span> <span style="font-size: 16px">$9.00</span></p>
    <button style="font-size: 0; width: 20px; height: 20px">Menu</button>`,
  );
  assert.match(
    await page.readSnapshot(),
    /^- text: Total \$9\.00\n- button "Menu"/,
  );
});

test("a fixed panel is shown although its parent is off screen, unless that contains it", async (t) => {
  const renderPanel = (name, style) =>
    `<div style="position: fixed; top: -9999em; width: 9em; height: 9em; ${style}">
    <div><div style="position: fixed; top: 0; right: 0"><button onclick="record('${name}')">${name}</button></div></div></div>`;
  const page = await openTestPage(
    t,
    renderPanel("Show", "") + renderPanel("Unseen", "transform: scale(1)"),
  );
  assert.equal(await page.readSnapshot(), `- button "Show" [ref=e1]`);
  const run = await page.agent.run({ click: createButtonTarget("Show") });
  assert.equal(run.status, "completed");
});

const COVER = "position: fixed; inset: 0; background: white";
const renderCloseButton = (name) =>
  `<button onclick="record('${name}'); this.parentNode.remove()">${name}</button>`;
const UNDER = `<h1>News</h1><button id="under" onclick="record('under')">Show</button>`;

for (const [kind, overlay, pressed] of [
  [
    "a consent gate",
    `<div style="${COVER}">We use cookies ${renderCloseButton("Accept all")}${renderCloseButton("Reject all")}</div>`,
    ["Reject all"],
  ],
  [
    "a newsletter",
    `<div role="dialog" style="${COVER}">Join us ${renderCloseButton("Subscribe")}${renderCloseButton("×")}</div>`,
    ["×"],
  ],
  [
    "an invitation",
    `<div role="dialog" style="${COVER}">Join? ${renderCloseButton("Accept")}${renderCloseButton("Decline")}${renderCloseButton("Not now")}</div>`,
    ["Not now"],
  ],
  [
    "a dialog with no button",
    `<dialog>Hello</dialog><script>query("dialog").showModal()</script>`,
    [],
  ],
]) {
  test(`${kind} leads the outline, is never clicked through, and is dismissed`, async (t) => {
    const page = await openTestPage(t, UNDER + overlay);
    assert.match(await page.readSnapshot(), /^- (dialog|overlay) \[modal\]/);
    assert.match(
      (
        await page.assertRefused("ELEMENT_OBSCURED", {
          click: "#under",
          timeout: 200,
        })
      ).reason,
      /cookies|Join|Hello/,
    );
    await page.agent.runOrThrow({ dismiss: true }, { click: "#under" });
    await page.assertRecorded(...pressed, "under");
  });
}

test("an overlay that stays is reported, and none of its deciding buttons is pressed", async (t) => {
  const page = await openTestPage(
    t,
    `${UNDER}<div role="dialog" style="${COVER}">Over 18? ${renderCloseButton("Yes")}${renderCloseButton("Leave")}</div>`,
  );
  await page.assertRefused("ELEMENT_OBSCURED", { dismiss: true });
  assert.deepEqual(page.listRecorded(), []);
});

test("with no expectation, a click waits for its request and the render, and says what ended the wait", async (t) => {
  const page = await openTestPage(
    t,
    `<button onclick="fetch('/slow').then((r) => r.json()).then((text) => document.body.append(text))">Show</button>`,
    {
      "/slow": () =>
        new Promise((done) => setTimeout(done, 300, json("Arrived"))),
    },
  );
  const { steps } = await page.agent.runOrThrow({ click: "button" });
  assert.equal(steps[0].wait.endedBy, "quiet");
  assert.match(await page.readSnapshot(), /Arrived/);
});

test("an input is not over until a page that renders at the next frame has", async (t) => {
  const render = `requestAnimationFrame(() => fetch('/search').then(() => query('p').textContent++))`;
  const page = await openTestPage(
    t,
    `<p>0</p><button onclick="${render}">Count</button><input oninput="${render}">
     <select onchange="${render}"><option>0<option>1</select>`,
  );
  for (let count = 0; count < 18; count++) {
    const steps = [
      { click: "button" },
      createFillStep("input", `${count}`),
      { select: { selector: "select", value: `${1 - (count % 2)}` } },
    ];
    await page.agent.runOrThrow(steps[count % 3]);
    assert.match(
      await page.readSnapshot(),
      new RegExp(`^- (\\w+:? )?${count + 1}$`, "m"),
    );
  }
});

test("a page that animates and polls for ever does not run a wait to its deadline", async (t) => {
  const page = await openTestPage(
    t,
    `<p></p><button>Show</button><script>setInterval(() => (query("p").textContent = Date.now() + " visitors"), 10); setInterval(() => fetch("/poll"), 200)</script>`,
    { "/poll": () => {} },
  );
  await page.site.waitForRequest("/poll", 3);
  const { steps } = await page.agent.runOrThrow({ click: "button" });
  assert.equal(steps[0].wait.endedBy, "restless");
});

test("a request that never ends is named as outstanding", async (t) => {
  const page = await openTestPage(
    t,
    `<button onclick="fetch('/never')">Show</button>`,
    { "/never": () => {} },
  );
  const { steps } = await page.agent.runOrThrow({ click: "button" });
  assert.deepEqual(steps[0].wait, {
    endedBy: "deadline",
    outstanding: [`GET ${page.site.url}/never`],
  });
});

test("text that shows only for a moment meets an expectation, and transparent text does not", async (t) => {
  const page = await openTestPage(
    t,
    `<p style="opacity: 0">Copied  to <b>clipboard</b></p><button onclick="setTimeout(() => { query('p').style.opacity = 1; setTimeout(() => query('p').remove()) }, 400)">Show</button>`,
  );
  await page.agent.runOrThrow({
    click: "button",
    expect: { text: "Copied to clipboard" },
  });
});

test("a state is waited for on a unique target", async (t) => {
  const page = await openTestPage(
    t,
    `<input oninput="setTimeout(() => (query('button').disabled = false), 100)"><button disabled>Show</button>`,
  );
  await page.agent.runOrThrow({
    ...createFillStep("input", "x"),
    expect: { state: { ...createButtonTarget("Show"), is: "enabled" } },
  });
});

const renderFeed = (
  pages,
) => `<div id="feed"></div><div id="end" style="height: 9px"></div><script>let loaded = 0;
  new IntersectionObserver(async ([{ isIntersecting }]) => {
    if (!isIntersecting || loaded >= ${pages}) return;
    await fetch("/more");
    feed.insertAdjacentHTML("beforeend", "<p style='height: 900px'>Post " + ++loaded + ".</p>");
  }).observe(end)</script>`;

test("find tells the end of a feed from its own bound", async (t) => {
  const page = await openTestPage(t, renderFeed(6));
  await page.assertRefused("SEARCH_BOUND_REACHED", {
    find: { text: "Post 6.", maxScrolls: 2 },
  });
  await page.agent.runOrThrow({ find: { text: "Post 6." } });
  assert.match(
    (await page.assertRefused("NOT_FOUND", { find: { text: "Post 7." } }))
      .reason,
    /end/,
  );
});

test("scrolling moves the page or the scroller that was named, and leaves refs valid", async (t) => {
  const page = await openTestPage(
    t,
    `<div onscroll="record('inner ' + this.scrollTop)" style="height: 200px; overflow: auto"><p style="height: 900px"><button onclick="record('hit')">Show</button></div>
    <p style="height: 3000px"><script>onscroll = () => scrollY === 500 && record("page")</script>`,
  );
  const [ref] = findRefs(await page.readSnapshot(), "Show");
  await page.agent.runOrThrow(
    { scroll: { selector: "div", y: 300 } },
    { scroll: { y: 500 } },
  );
  await page.assertRecorded("inner 300", "page");
  await page.agent.runOrThrow({
    click: ref,
    expect: { response: { url: "/records/?text=hit" } },
  });
});

test("a consent notice in a frame of its own is rejected there", async (t) => {
  const page = await openTestPage(
    t,
    `${UNDER}<div style="${COVER}"><iframe src="ELSEWHERE/notice"></iframe></div><script>onmessage = () => (query("div").hidden = true)</script>`,
    {
      "/notice": `Cookies? <button>Accept</button><button onclick="record('reject'); parent.postMessage(1, '*')">Reject</button>`,
    },
  );
  await page.agent.runOrThrow(
    { waitFor: { text: "Cookies?" } },
    { dismiss: true },
    { click: "#under" },
  );
  await page.assertRecorded("reject", "under");
});

test("the first look at a page waits for the content that it is fetching", async (t) => {
  const page = await openTestPage(
    t,
    `<body><script>fetch("/slow").then((r) => r.json()).then((text) => document.body.append(text))</script>`,
    {
      "/slow": () =>
        new Promise((done) => setTimeout(done, 200, json("Arrived"))),
    },
  );
  assert.match(await page.readSnapshot(), /Arrived/);
});

test("documents that are not HTML can be observed", async (t) => {
  const serveContent = (type, body) => (_, response) =>
    void response.writeHead(200, { "content-type": type }).end(body);
  const pages = {
    "/json": json({ word: "Sample" }),
    "/text": serveContent("text/plain", "Sample"),
    "/svg": serveContent(
      "image/svg+xml",
      `<svg xmlns="http://www.w3.org/2000/svg"><text y="20">Sample</text></svg>`,
    ),
    "/xml": serveContent("text/xml", "<word>Sample</word>"),
  };
  const page = await openTestPage(t, "", pages);
  for (const path of Object.keys(pages)) {
    await page.agent.runOrThrow(
      { goto: page.site.url + path },
      { waitFor: { text: "Sample" } },
    );
    assert.match(await page.readSnapshot(), /Sample/, path);
  }
});

test("an offset inside a card number does not reveal its digits", async (t) => {
  const page = await openTestPage(t, "<p>Card 4111 1111 1111 1111</p>");
  const snapshot = await page.readSnapshot();
  const offset = snapshot.indexOf("Card") + "Card 41".length;
  assert.equal(await page.readSnapshot({ offset }), snapshot);
  assert.doesNotMatch(snapshot, /1111 1111/);
});

test("the first observation after a navigation includes a cross-site frame", async (t) => {
  const page = await openTestPage(t, `<iframe src="ELSEWHERE/pay"></iframe>`, {
    "/pay": "<button>Continue</button>",
  });
  assert.match(await page.readSnapshot(), /- iframe\n +- button "Continue"/);
});
