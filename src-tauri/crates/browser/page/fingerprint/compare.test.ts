import { expect, test } from "vitest";
import { findChanges, hasMoved } from "./compare";
import { isSamePageUrl } from "./urls";

const ITEM_SCOPE = {
  root: document.body,
  includesSiblings: false,
  isItem: true,
};

function createSample({
  scope = null,
  disambiguators = {},
  ...fingerprint
} = {}) {
  const position = { x: 0, y: 0, width: 100, height: 20 };
  return {
    fingerprint: {
      role: "button",
      name: "Pay",
      position,
      frame: "",
      destination: null,
      context: "Lamp\n$10",
      ...fingerprint,
    },
    disambiguators: { lastInputAt: 0, ...disambiguators },
    bounds: position,
    scope,
    timestamp: 0,
  };
}

function findChangedFields(before, after, tolerance = "strict") {
  return findChanges(createSample(before), createSample(after), tolerance).map(
    ({ field }) => field,
  );
}

test.each([
  [{}, []],
  [{ role: "link" }, ["role"]],
  [{ name: "Delete" }, ["name"]],
  [{ destination: "POST this page" }, ["destination"]],
  [{ context: "Lamp\n$20" }, ["context"]],
])("the change %j is reported as %j", (after, fields) => {
  expect(findChangedFields({}, after)).toEqual(fields);
});

test.each([
  ["strict", { context: "Lamp\nIn stock\n$10" }, ["context"]],
  ["added-lines", { context: "Lamp\nIn stock\n$10" }, []],
  ["added-lines", { context: "Lamp\n$10\nFee $2" }, ["context"]],
  ["added-lines", { context: "$10" }, ["context"]],
  ["hover-effects", { context: "$10" }, []],
  ["hover-effects", { context: "Lamp" }, ["context"]],
  ["added-lines", { name: "Pay →" }, ["name"]],
  ["hover-effects", { name: "Pay →" }, []],
])(
  "with the tolerance %s, %j is reported as %j",
  (tolerance, after, fields) => {
    expect(findChangedFields({}, after, tolerance)).toEqual(fields);
  },
);

test("an item may not lose a line, even on hover", () => {
  expect(
    findChangedFields(
      { scope: ITEM_SCOPE },
      { context: "$10" },
      "hover-effects",
    ),
  ).toEqual(["context"]);
});

test("a tracking parameter does not change a destination", () => {
  const destination = "https://shop.test/item?id=1";
  expect(
    findChangedFields(
      { destination },
      { destination: `${destination}&utm_source=mail` },
    ),
  ).toEqual([]);
});

test.each([
  [{ recordId: "id=1" }, { recordId: "id=2" }, ["record"]],
  [{ heading: "Inbox" }, { heading: "Trash" }, ["heading"]],
  [{ heading: "Inbox (3)" }, { heading: "Inbox (4)" }, []],
  [{ imageUrl: "a.png" }, {}, []],
  [{ visibleLabel: "Like 3" }, { visibleLabel: "Like 4" }, []],
  [{ visibleLabel: "Pay $3" }, { visibleLabel: "Pay $4" }, ["face"]],
  [{ state: "off" }, { state: "on" }, ["state"]],
  [{ state: "off" }, { state: "on", lastInputAt: 1 }, []],
])("the disambiguators %j and %j differ in %j", (before, after, fields) => {
  expect(
    findChangedFields({ disambiguators: before }, { disambiguators: after }),
  ).toEqual(fields);
});

test.each([
  [10, false],
  [11, true],
])("hasMoved by %i pixels, at a height of 20, is %s", (y, expected) => {
  expect(
    hasMoved(
      createSample(),
      createSample({ position: { x: 0, y, width: 100, height: 20 } }),
    ),
  ).toBe(expected);
});

test.each([
  ["/cart?id=1#", true],
  ["/cart?id=1&gclid=x", true],
  ["/cart?id=2", false],
  ["/cart?id=1#/orders", false],
  ["/orders?id=1", false],
])("isSamePageUrl compares /cart?id=1 with %s as %s", (path, expected) => {
  expect(
    isSamePageUrl("https://shop.test/cart?id=1", `https://shop.test${path}`),
  ).toBe(expected);
});
