import { createEvent, fireEvent, render, screen } from "@testing-library/react";
import { beforeEach, expect, test, vi } from "vitest";
import { createApproval } from "../../../test-support/fixtures";
import { advanceTime, setUpRendering } from "../../../test-support/rendering";
import { platform } from "../../platform";
import { useToastStore } from "../toast/store";
import { ApprovalCard } from "./ApprovalCard";
import { APPROVAL_ARMING_MS } from "./arming";

setUpRendering();

let invokeCommand;
beforeEach(() => {
  invokeCommand = vi.spyOn(platform, "invokeCommand").mockResolvedValue(null);
});

const approval = createApproval("card-1");
const APPROVE_SHORTCUT = {
  key: "A",
  code: "KeyA",
  ctrlKey: true,
  shiftKey: true,
};

const getButton = (name) =>
  screen.getByRole("button", { name: new RegExp(`^${name}`) });
const waitForArming = () => advanceTime(APPROVAL_ARMING_MS + 50);

function createCard(props = { approval }) {
  return <ApprovalCard entry={{ kind: "approval", ...props }} />;
}

async function renderArmedCard(props) {
  const view = render(createCard(props));
  await waitForArming();
  return view;
}

async function clickButton(name, clickCount = 1) {
  fireEvent.pointerDown(getButton(name));
  fireEvent.click(getButton(name), { detail: clickCount });
  await advanceTime(0);
}

test("the card states the amount, payee, site and warnings, and renders markup as text", () => {
  const facts = { ...approval.facts, warnings: ["<b>The total changed</b>"] };
  render(createCard({ approval: { ...approval, facts, newPayee: true } }));
  const cardText = screen.getByRole("article", {
    name: "Payment card-1",
  }).textContent;
  for (const expected of [
    "250.00 EUR",
    "Poplar Ceramics",
    "New payee",
    "bank.example",
    "<b>The total changed</b>",
  ]) {
    expect(cardText).toContain(expected);
  }
});

test("Approve is disabled until it is armed, and then sends one decision", async () => {
  render(createCard());
  expect(getButton("Approve").disabled).toBe(true);
  await waitForArming();
  await clickButton("Approve");
  await clickButton("Approve");
  expect(invokeCommand.mock.calls).toEqual([
    [
      "decide_approval",
      {
        id: "card-1",
        decision: { decision: "approve", reason: null, remember: null },
      },
    ],
  ]);
});

test("a change of content disarms Approve but not Deny", async () => {
  const { rerender } = await renderArmedCard();
  rerender(
    createCard({
      approval: {
        ...approval,
        facts: { ...approval.facts, amount: "900.00 EUR" },
      },
    }),
  );
  expect(getButton("Approve").disabled).toBe(true);
  expect(getButton("Deny").disabled).toBe(false);
});

test("a press and release that span a change of the card decide nothing", async () => {
  const { rerender } = await renderArmedCard();
  fireEvent.pointerDown(getButton("Approve"));
  rerender(createCard({ approval: { ...approval, requests: [{}] } }));
  await waitForArming();
  fireEvent.click(getButton("Approve"), { detail: 1 });
  expect(invokeCommand).not.toHaveBeenCalled();
});

test("a release with no press, and the second click of a double click, decide nothing", async () => {
  await renderArmedCard();
  fireEvent.click(getButton("Approve"), { detail: 1 });
  await clickButton("Approve", 2);
  expect(invokeCommand).not.toHaveBeenCalled();
});

test("Enter on Approve is cancelled", async () => {
  await renderArmedCard();
  const event = createEvent.keyDown(getButton("Approve"), { key: "Enter" });
  fireEvent(getButton("Approve"), event);
  expect(event.defaultPrevented).toBe(true);
});

test("the shortcut approves, unless it is auto-repeated or was pressed before the arming", async () => {
  await renderArmedCard();
  const delayedEvent = createEvent.keyDown(window, APPROVE_SHORTCUT);
  Object.defineProperty(delayedEvent, "timeStamp", {
    value: APPROVAL_ARMING_MS / 2,
  });
  fireEvent(window, delayedEvent);
  fireEvent.keyDown(window, { ...APPROVE_SHORTCUT, repeat: true });
  expect(invokeCommand).not.toHaveBeenCalled();

  fireEvent.keyDown(window, APPROVE_SHORTCUT);
  await advanceTime(0);
  expect(invokeCommand).toHaveBeenCalledOnce();
});

test("Approve names the amount", () => {
  render(createCard());
  expect(getButton("Approve").textContent).toBe("Approve 250.00 EUR");
});

test.each([
  ["a repeat", { repeats: 1 }],
  ...["disagreement", "repeat", "second_charge"].map((kind) => [
    `a ${kind} warning`,
    { facts: { ...approval.facts, warnings: ["Text"], warningKinds: [kind] } },
  ]),
])("%s must be confirmed, and again after a change", async (_, overrides) => {
  const { rerender } = await renderArmedCard({
    approval: { ...approval, ...overrides },
  });
  expect(getButton("Approve").disabled).toBe(true);
  fireEvent.keyDown(window, APPROVE_SHORTCUT);
  expect(invokeCommand).not.toHaveBeenCalled();
  expect(document.activeElement).toBe(screen.getByRole("checkbox"));

  fireEvent.click(screen.getByRole("checkbox"));
  expect(getButton("Approve").disabled).toBe(false);
  rerender(
    createCard({ approval: { ...approval, ...overrides, requests: [{}] } }),
  );
  await waitForArming();
  expect(getButton("Approve").disabled).toBe(true);
});

test("a field that repeats the amount or the payee is omitted, and another amount is not", () => {
  const fields = [
    { name: "Payee", value: approval.facts.payee },
    { name: "Amount", value: "250.00" },
    { name: "Fee", value: "25" },
  ];
  render(
    createCard({
      approval: { ...approval, facts: { ...approval.facts, fields } },
    }),
  );
  expect(screen.getByRole("group", { name: "Values" }).textContent).toBe(
    "Fee25",
  );
});

test("a deny rule disables Approve, and is sent with the denial and its reason", async () => {
  const teachable = [
    { site: "https://bank.example", method: "POST", route: "/transfers" },
  ];
  await renderArmedCard({ approval: { ...approval, teachable } });
  await clickButton("Reason or rule");
  fireEvent.change(screen.getByRole("textbox"), {
    target: { value: " wrong payee " },
  });
  fireEvent.change(screen.getByRole("combobox"), { target: { value: "deny" } });
  expect(getButton("Approve").disabled).toBe(true);
  await clickButton("Deny");
  expect(invokeCommand.mock.calls).toEqual([
    [
      "decide_approval",
      {
        id: "card-1",
        decision: { decision: "deny", reason: "wrong payee", remember: "deny" },
      },
    ],
  ]);
});

test("a failed decision is reported, is not retried, and enables the buttons again", async () => {
  invokeCommand.mockRejectedValue({
    code: "JOURNAL_FAILED",
    reason: "The disk is full.",
  });
  await renderArmedCard();
  await clickButton("Approve");
  await advanceTime(10_000);
  expect(invokeCommand).toHaveBeenCalledOnce();
  expect(useToastStore.getState().message).toEqual({
    text: "The disk is full.",
    isError: true,
  });
  expect(getButton("Approve").disabled).toBe(false);
});
