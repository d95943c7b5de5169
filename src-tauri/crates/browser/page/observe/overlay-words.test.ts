import { expect, test } from "vitest";
import { classifyDismissControl, isConsentText } from "./overlay-words";

const DEFAULT_FEATURES = {
  identifiers: "",
  isInConsentNotice: false,
  hasSingleButton: false,
};

test.each([
  ["Close", {}, "close"],
  ["× Schließen", {}, "close"],
  ["Close account", {}, null],
  ["Cancel order", {}, null],
  ["", { identifiers: "modal-close" }, "close"],
  ["Delete", { identifiers: "modal-close" }, null],
  ["No thanks, I pay full price", {}, "decline"],
  ["Reject all", { isInConsentNotice: true }, "reject"],
  ["Reject", {}, null],
  ["Accept all cookies", { isInConsentNotice: true }, "accept"],
  ["OK", { hasSingleButton: true }, "accept"],
  ["OK", {}, null],
])("%j with %j is %s", (name, features, expected) => {
  expect(
    classifyDismissControl({ ...DEFAULT_FEATURES, ...features, name }),
  ).toBe(expected);
});

test.each([
  ["We use Cookies", true],
  ["Delete this order?", false],
])("isConsentText(%j) is %s", (text, expected) => {
  expect(isConsentText(text)).toBe(expected);
});
