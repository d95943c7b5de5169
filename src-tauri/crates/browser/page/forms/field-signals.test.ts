import { beforeAll, expect, test } from "vitest";
import { getElement, renderElement, renderHtml } from "../test-support";
import { readField } from "./field";
import {
  getFieldSignals,
  markAgentInput,
  markOperatorInput,
  trackFieldHistory,
} from "./field-signals";
import { getMarkedFields, markValue, stripMarkers } from "./value-markers";

beforeAll(trackFieldHistory);

test("a text input was never a password", () => {
  expect(
    getFieldSignals(renderElement('<input value="Alder">')).wasPassword,
  ).toBe(false);
});

test("a revealed password keeps its kind", () => {
  const input = renderElement<HTMLInputElement>(
    '<input type="password" value="first">',
  );
  input.type = "text";
  expect(readField(input).kind).toBe("password");
});

test("an input that replaces a password input with its value was a password", () => {
  const original = renderElement('<input type="password" value="second">');
  getFieldSignals(original);
  original.checkVisibility = () => false;
  expect(
    getFieldSignals(renderElement('<input value="second">')).wasPassword,
  ).toBe(true);
});

test("adjacent short inputs are one group of boxes", () => {
  renderHtml(`<fieldset><legend>Code</legend>
    <input maxlength="1" value="4"><input id="second" maxlength="1" value="2"><input maxlength="1"></fieldset>`);
  expect(getFieldSignals(getElement("#second"))).toMatchObject({
    boxValues: ["4", "2", ""],
    boxIndex: 1,
    boxLabel: "Code",
  });
});

test("a short input beside a long one has no group", () => {
  renderHtml('<div><input maxlength="3"><input maxlength="40"></div>');
  expect(getFieldSignals(getElement("input")).boxValues).toEqual([]);
});

function renderOperatorField(): HTMLInputElement {
  const input = renderElement<HTMLInputElement>(
    '<input value="typed by the operator">',
  );
  input.focus();
  markOperatorInput();
  return input;
}

test("a field stays the operator's when the agent appends to it", () => {
  const input = renderOperatorField();
  input.setSelectionRange(input.value.length, input.value.length);
  markAgentInput();
  expect(getFieldSignals(input).enteredByOperator).toBe(true);
});

test("a field stops being the operator's when the agent replaces its value", () => {
  const input = renderOperatorField();
  input.select();
  markAgentInput();
  expect(getFieldSignals(input).enteredByOperator).toBe(false);
});

test("a marked value refers to its field", () => {
  const text = markValue(
    renderElement('<input name="pin" value="1234">'),
    "1234",
  );
  expect(Object.values(getMarkedFields(text))).toMatchObject([{ name: "pin" }]);
});

test("a value cannot end its own marked span", () => {
  const input = renderElement("<input>");
  expect(markValue(input, "12\ufdd234")).toBe(markValue(input, "1234"));
});

test("stripMarkers restores the value", () => {
  expect(stripMarkers(markValue(renderElement("<input>"), "1234"))).toBe(
    "1234",
  );
});
