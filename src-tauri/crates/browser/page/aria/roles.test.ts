import { expect, test } from "vitest";
import { getElement, renderElement, renderHtml } from "../test-support";
import { describeElement, getName } from "./names";
import { findActivatedControl, getRole, isWidget } from "./roles";
import { getCheckedState, isDisabled } from "./states";

test.each([
  ['<a href="/">Home</a>', "link"],
  ['<input type="password">', "textbox"],
  ['<input type="file">', "button"],
  ['<input type="hidden">', "none"],
  ['<div role="switch"></div>', "switch"],
  ["<div></div>", "generic"],
])("the role of %s is %s", (html, role) => {
  expect(getRole(renderElement(html))).toBe(role);
});

test.each([
  ["<select></select>", true],
  ['<div role="tab"></div>', true],
  ["<h1>Title</h1>", false],
])("isWidget(%s) is %s", (html, expected) => {
  expect(isWidget(renderElement(html))).toBe(expected);
});

test.each([
  ["its button", '<button id="control"><b id="hit">Pay</b></button>'],
  [
    "the control of its label",
    '<label for="control"><b id="hit">Agree</b></label><input id="control" type="checkbox">',
  ],
  [
    "an ancestor with a click handler",
    '<div id="control" onclick=""><b id="hit">Pay</b></div>',
  ],
])("a click on an element activates %s", (_, html) => {
  renderHtml(html);
  expect(findActivatedControl(getElement("#hit")).id).toBe("control");
});

test.each([
  ['<button aria-label="Close">x</button>', "Close"],
  ['<input placeholder="Search">', "Search"],
  ['<div onclick=""><img alt="Cart"></div>', "Cart"],
  ["<ul><li>Text</li></ul>", ""],
])("the name of %s is %j", (html, name) => {
  expect(getName(renderElement(html))).toBe(name);
});

test.each([
  ["<button>Pay</button>", 'button "Pay"'],
  ['<div id="total"></div>', '<div id="total">'],
])("%s is described as %s", (html, description) => {
  expect(describeElement(renderElement(html))).toBe(description);
});

test("aria-disabled applies to descendants", () => {
  renderHtml('<div aria-disabled="true"><button>Pay</button></div>');
  expect(isDisabled(getElement("button"))).toBe(true);
});

test("a checked state can be mixed", () => {
  expect(
    getCheckedState(
      renderElement('<div role="checkbox" aria-checked="mixed"></div>'),
    ),
  ).toBe("mixed");
});
