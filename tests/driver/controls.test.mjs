// Input to each type of control.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  createButtonTarget,
  createFillStep,
  findRefs,
  openTestPage,
} from "./page.mjs";

const FORM = `<label>Holder <input></label><button onclick="record(query('input').value)">Show</button>`;

test("frames are worked when nested, cross-site, scaled and far down the page", async (t) => {
  const page = await openTestPage(
    t,
    `<div style="height: 2000px"></div><iframe src="ELSEWHERE/outer" style="scale: 0.7; padding: 20px" width="600" height="400"></iframe>`,
    {
      "/outer": (request) =>
        `<p style="height: 900px">Outer</p><iframe src="http://127.0.0.1:${request.headers.host.split(":")[1]}/inner"></iframe>`,
      "/inner": FORM,
    },
  );
  await page.agent.runOrThrow({ waitFor: { text: "Holder" } });
  const seen = await page.readSnapshot();
  await page.agent.runOrThrow(
    createFillStep(findRefs(seen, "Holder")[0], "Maple"),
    { press: "!" },
    { click: findRefs(seen, "Show")[0] },
  );
  await page.agent.runOrThrow(createFillStep("input", "Nutmeg"), {
    click: createButtonTarget("Show"),
  });
  await page.assertRecorded("Maple!", "Nutmeg");
});

test("frames made of markup or written by script are worked, and hidden ones are not read", async (t) => {
  const page = await openTestPage(
    t,
    `<iframe srcdoc="<button onclick=&quot;parent.tell('srcdoc')&quot;>First</button>"></iframe><iframe id="made"></iframe><iframe hidden srcdoc="Secret"></iframe>
    <script>tell = record; made.contentDocument.write("<button onclick=\\"parent.tell('written')\\">Second</button>"); made.contentDocument.close()</script>`,
  );
  await page.agent.runOrThrow(
    { click: createButtonTarget("First") },
    { click: createButtonTarget("Second") },
  );
  await page.assertRecorded("srcdoc", "written");
  assert.doesNotMatch(await page.readSnapshot(), /Secret/);
  await page.assertRefused("NOT_FOUND", {
    waitFor: { text: "Secret" },
    timeout: 300,
  });
});

for (const [kind, markup] of Object.entries({
  open: `<div></div><script>query("div").attachShadow({ mode: "open" }).innerHTML = "<input aria-label=Holder oninput=record(this.value)>"</script>`,
  closed: `<div></div><script>query("div").attachShadow({ mode: "closed" }).innerHTML = "<input aria-label=Holder oninput=record(this.value)>"</script>`,
  declarative: `<div><template shadowrootmode="closed"><input aria-label="Holder" oninput="record(this.value)"></template></div>`,
})) {
  test(`a field in a shadow root is filled: ${kind}`, async (t) => {
    const page = await openTestPage(t, markup);
    await page.agent.runOrThrow(
      createFillStep(findRefs(await page.readSnapshot(), "Holder")[0], "Maple"),
    );
    await page.assertRecorded("Maple");
  });
}

test("elements with no role get refs when they take clicks", async (t) => {
  const page = await openTestPage(
    t,
    `<div style="cursor: pointer" id="a"><span>Styled</span></div><div id="b">Listening</div><span id="c">Assigned</span><p>Plain</p>
    <script>document.onclick = (e) => e.target.closest("#a") && record("a"); b.addEventListener("click", () => record("b")); c.onclick = () => record("c")</script>`,
  );
  const seen = await page.readSnapshot();
  await page.agent.runOrThrow(
    ...["Styled", "Listening", "Assigned"].map((name) => ({
      click: findRefs(seen, name)[0],
    })),
  );
  await page.assertRecorded("a", "b", "c");
  assert.match(seen, /- text: Plain/);
});

test("a click on a card avoids the button in its middle", async (t) => {
  const page = await openTestPage(
    t,
    `<div onclick="record(event.target.localName)" style="width: 300px; height: 90px; display: grid; place-items: center"><button>Hide</button><span style="position: absolute; top: 0">Kettle</span></div>`,
  );
  await page.agent.runOrThrow({ click: "div" });
  await page.assertRecorded("div");
});

test("hover, double click, right click, chords and a click by coordinates are real input", async (t) => {
  const page = await openTestPage(
    t,
    `<style>#menu a { display: none } #menu:hover a { display: block }</style><canvas style="position: fixed; left: 400px; top: 300px" onclick="record(event.offsetX + ',' + event.offsetY)"></canvas>
    <div id="menu">More<a href="#" onclick="record('item')">Item</a></div><p ondblclick="record('double')" oncontextmenu="record('right')">Text</p>
    <input value="old" oninput="record(this.value)" onkeydown="event.key === 'K' && record([event.ctrlKey, event.shiftKey, event.isTrusted])">`,
  );
  await page.agent.runOrThrow(
    { hover: "#menu" },
    { click: "a" },
    { doubleClick: "p" },
    { rightClick: "p" },
    { clickAt: { x: 430, y: 320 } },
  );
  await page.agent.runOrThrow(
    { click: "input" },
    { press: "ControlOrMeta+a" },
    { press: "n" },
    { press: "Control+Shift+k" },
  );
  await page.assertRecorded(
    "item",
    "double",
    "right",
    "30,20",
    "n",
    "true,true,true",
  );
});

test("both HTML drags and pointer drags arrive", async (t) => {
  const page = await openTestPage(
    t,
    `<style>div { width: 200px; height: 80px }</style><div id="a" draggable="true" ondragstart="event.dataTransfer.setData('text', 'parcel')">A</div>
    <div id="b" ondragover="return false" ondrop="record(event.dataTransfer.getData('text'))">B</div>
    <div id="c" onpointerdown="window.held = true" style="user-select: none">C</div><div id="d" onpointerup="window.held && record('let go')">D</div>`,
  );
  await page.agent.runOrThrow(
    { drag: { from: "#a", to: "#b" } },
    { drag: { from: "#c", to: "#d" } },
  );
  await page.assertRecorded("parcel", "let go");
});

test("an HTML drag that sets no data is dropped, and the next input arrives", async (t) => {
  const page = await openTestPage(
    t,
    `<style>div { height: 80px }</style><div id="card" draggable="true">Card</div>
    <div id="column" ondragover="return false" ondrop="record('dropped')" onclick="record('clicked')">Done</div>`,
  );
  const drag = { drag: { from: "#card", to: "#column" } };
  await page.agent.runOrThrow(drag, drag, { click: "#column" });
  await page.assertRecorded("dropped", "dropped", "clicked");
});

for (const [kind, markup] of Object.entries({
  "an undrawn input": `<input id="x" type="checkbox" hidden onchange="record(this.checked)"><label for="x">Wrap</label>`,
  "a clipped input": `<label><input type="checkbox" style="position: absolute; clip: rect(0 0 0 0); width: 1px" onchange="record(this.checked)">Wrap</label>`,
  "an input under its tick": `<span style="position: relative"><input type="checkbox" aria-label="Wrap" onchange="record(this.checked)"><i style="position: absolute; inset: -4px" onclick="query('input').click()"></i></span>`,
  "an ARIA switch": `<div role="switch" aria-checked="false" onclick="record((this.ariaChecked = this.ariaChecked === 'false'))">Wrap</div>`,
})) {
  test(`a styled checkbox is set, and left alone when it already is: ${kind}`, async (t) => {
    const page = await openTestPage(t, markup);
    const [selector] = findRefs(await page.readSnapshot(), "Wrap");
    await page.agent.runOrThrow(
      ...[true, true, false].map((checked) => ({
        setChecked: { selector, checked },
      })),
    );
    await page.assertRecorded("true", "false");
  });
}

test("native lists take labels or values, and name their options when none fits", async (t) => {
  const page = await openTestPage(
    t,
    `<select id="a" onchange="record(this.value)"><option>None<option value="ke">Kenya<option value="pe">Peru</select>
    <select id="b" multiple onchange="record([...this.selectedOptions].map((each) => each.value))"><option>S<option>M<option>L</select>`,
  );
  const createSelectStep = (selector, value) => ({
    select: { selector, value },
  });
  await page.agent.runOrThrow(
    createSelectStep("#a", "Kenya"),
    createSelectStep("#a", "pe"),
    createSelectStep("#b", ["S", "L"]),
  );
  await page.assertRecorded("ke", "pe", "S,L");
  assert.match(
    (
      await page.assertRefused("NOT_FOUND", {
        ...createSelectStep("#a", "Chad"),
        timeout: 300,
      })
    ).reason,
    /Kenya, Peru/,
  );
});

const grouped = `oninput="this.value = this.value.replace(/\\D/g, '').replace(/(...)(?=.)/g, '$1-')"`;
const keysOnly = `onbeforeinput="return event.data?.length === 1 || event.inputType !== 'insertText'"`;

test("fields keep what was typed, formatting aside", async (t) => {
  const cases = [
    [`<input value="old">`, "東京 Ελλάδα مرحبا 🙂"],
    [`<input value="old">`, "", ""],
    [`<textarea>old</textarea>`, "two\nlines"],
    [`<input type="number">`, "12.5"],
    [`<input type="email">`, "sales@example.test"],
    [`<input type="date">`, "2031-02-28"],
    [`<input type="range">`, "30"],
    [`<input ${grouped}>`, "555123456", "555-123-456"],
    [`<input ${keysOnly}>`, "1234"],
    [
      `<input oninput="this.value = Number(this.value).toLocaleString('en', { minimumFractionDigits: 2 })">`,
      "1250",
      "1,250.00",
    ],
    [`<div contenteditable><p>old <b>text</b></p></div>`, "rich"],
    [`<input readonly onfocus="this.readOnly = false">`, "unlocked"],
  ];
  const page = await openTestPage(
    t,
    cases
      .map(([markup], index) => `<section id="s${index}">${markup}</section>`)
      .join(""),
  );
  for (const [index, [markup, typed, held = typed]] of cases.entries()) {
    const selector = `#s${index} > *`;
    const { values } = await page.agent.runOrThrow(
      createFillStep(selector, typed),
      {
        read: { name: "value", selector, as: "value" },
      },
    );
    assert.equal(values.value, held, markup);
  }
});

test("a value that was cut or changed is rejected", async (t) => {
  const cases = [
    [`<input maxlength="4">`, "123456"],
    [`<input oninput="this.value = this.value.replace(/\\D/g, '')">`, "12.50"],
    [`<input oninput="this.value = this.value.replace('-', '')">`, "-40"],
    [
      `<input oninput="this.value = (this.value.replace(/\\D/g, '') / 100).toFixed(2)">`,
      "1250",
    ],
    [`<input oninput="this.value = Math.min(this.value, 10)">`, "11"],
    [`<input oninput="requestAnimationFrame(() => (this.value = 10))">`, "11"],
    [`<input type="number">`, "many"],
    [`<input type="date">`, "28/02/2031"],
  ];
  const page = await openTestPage(
    t,
    cases
      .map(([markup], index) => `<section id="s${index}">${markup}</section>`)
      .join(""),
  );
  for (const [index, [, typed]] of cases.entries())
    await page.assertRefused(
      "VALUE_REJECTED",
      createFillStep(`#s${index} > *`, typed),
    );
});

test("a code is spread over boxes of one character", async (t) => {
  const box = `<input maxlength="1" oninput="this.nextSibling ? this.nextSibling.focus() : record([...this.parentNode.children].map((each) => each.value))">`;
  const page = await openTestPage(t, `<div>${box.repeat(4)}</div>`);
  await page.agent.runOrThrow(createFillStep("div", "8305"));
  await page.assertRecorded("8,3,0,5");
});

test("a control is waited for until it is there and enabled", async (t) => {
  const page = await openTestPage(
    t,
    `<body><script>setTimeout(() => (document.body.innerHTML = "<button disabled onclick=record(1)>Show</button>"), 200); setTimeout(() => (query("button").disabled = false), 500)</script>`,
  );
  await page.agent.runOrThrow({ click: createButtonTarget("Show") });
  await page.assertRecorded("1");
});

test("a target that cannot be used says why, and gets no input", async (t) => {
  const page = await openTestPage(
    t,
    `<p>Maple <button>Show</button><p>Nutmeg <button>Show</button><p><button id="off" disabled>Off</button><i hidden></i>`,
  );
  for (const [code, step, expectedText] of [
    [
      "AMBIGUOUS_TARGET",
      { click: createButtonTarget("Show") },
      /Maple.*Nutmeg/,
    ],
    ["NOT_FOUND", { click: createButtonTarget("Sho") }, /Sho/],
    ["NOT_FOUND", { click: "i" }, /hidden/],
    ["NOT_FOUND", { click: "@nonsense" }, /not a ref/],
    ["ELEMENT_UNUSABLE", { click: "#off" }, /disabled/],
    ["ELEMENT_UNUSABLE", createFillStep("#off", "x"), /takes no text/],
    ["INVALID_PLAN", { click: "p >>> b" }, /not a CSS selector/],
  ]) {
    const run = await page.assertRefused(code, { ...step, timeout: 300 });
    assert.match(run.reason, expectedText);
    assert.equal(run.inputGiven, false);
  }
});

test("a click can hold keys or use the middle button", async (t) => {
  const page = await openTestPage(
    t,
    `<button onclick="record(event.shiftKey)" onauxclick="record(event.button)">Show</button>`,
  );
  await page.agent.runOrThrow(
    { clickWith: { selector: "button", modifiers: ["Shift"] } },
    { clickWith: { selector: "button", middle: true } },
  );
  await page.assertRecorded("true", "1");
});

test("of two controls with one name, the one in the open modal is meant", async (t) => {
  const page = await openTestPage(
    t,
    `<button>Show</button><dialog><button onclick="record('modal')">Show</button></dialog><script>query("dialog").showModal()</script>`,
  );
  await page.agent.runOrThrow({ click: createButtonTarget("Show") });
  await page.assertRecorded("modal");
});

test("a frame that may run no script is read and worked", async (t) => {
  const page = await openTestPage(t, `<iframe sandbox src="/inner"></iframe>`, {
    "/inner": `<input aria-label="Holder"><a href="/records/link">Show</a>`,
  });
  await page.agent.runOrThrow({ waitFor: { text: "Show" } });
  const seen = await page.readSnapshot();
  await page.agent.runOrThrow(
    createFillStep(findRefs(seen, "Holder")[0], "Maple"),
    {
      click: findRefs(seen, "Show")[0],
    },
  );
  await page.assertRecorded("link");
});

test("a combobox whose input has no size is worked through the box that draws it", async (t) => {
  const page = await openTestPage(
    t,
    `<label onclick="query('ul').hidden = false"><div style="cursor: pointer; height: 40px">Pick one
      <input role="combobox" aria-label="Fruit" readonly style="position: absolute; width: 0; height: 0; border: 0; padding: 0; opacity: 0"></div></label>
    <ul hidden role="listbox" onclick="record(event.target.textContent)"><li role="option">Fig</li><li role="option">Quince</li></ul>`,
  );
  await page.agent.runOrThrow({
    select: {
      selector: findRefs(await page.readSnapshot(), "Fruit")[0],
      value: "Quince",
    },
  });
  await page.assertRecorded("Quince");
});

for (const [kind, markup] of [
  ["an editor that is a frame's body", `<iframe src="/editor"></iframe>`],
  ["a frame in design mode", `<iframe src="/design"></iframe>`],
  [
    "a page in an object element",
    `<object data="/field" type="text/html"></object>`,
  ],
  [
    "a form with a field named children",
    `<form><input name="children"><input aria-label="Letter" oninput="record(this.value)"></form>`,
  ],
  [
    "a field that is read when a key comes up",
    `<input aria-label="Letter" onkeyup="record(this.value)">`,
  ],
]) {
  test(`text reaches ${kind}`, async (t) => {
    const page = await openTestPage(t, markup, {
      "/editor": `<body contenteditable aria-label="Letter" oninput="record(this.innerText)"><p>old`,
      "/design": `<body aria-label="Letter" onload="document.designMode = 'on'" oninput="record(this.innerText)"><p>old`,
      "/field": `<input aria-label="Letter" oninput="record(this.value)">`,
    });
    await page.agent.runOrThrow({
      waitFor: { selector: { role: "textbox", name: "Letter" } },
    });
    await page.agent.runOrThrow(
      createFillStep(
        findRefs(await page.readSnapshot(), "Letter")[0],
        "Dear supplier",
      ),
    );
    await page.assertRecorded("Dear supplier");
  });
}

test("a button that is enabled by leaving the last field is clicked", async (t) => {
  const page = await openTestPage(
    t,
    `<input onchange="query('button').disabled = false"><button disabled onclick="record(1)">Show</button>`,
  );
  await page.agent.runOrThrow(createFillStep("input", "Maple"), {
    click: "button",
  });
  await page.assertRecorded("1");
});

test("a drawn shape with nothing at its centre is clicked", async (t) => {
  const page = await openTestPage(
    t,
    `<svg width="300" height="300"><path d="M0 0H300V300H285V15H0Z" onclick="record(1)"/></svg>`,
  );
  await page.agent.runOrThrow({ click: "path" });
  await page.assertRecorded("1");
});
