// Remembers the control that opened a dialog, since "Are you sure?" does not say what it is about.
import type { Opener } from "../bindings";
import { invalidateCaches } from "../dom/cache";
import { createLiveQuery } from "../dom/live-query";
import { addMutationListener } from "../dom/mutations";
import { DIALOG_SELECTOR } from "../dom/selectors";
import { isWithin } from "../dom/traversal";
import { readLine } from "./page-text";
import { findSelectedRowsOfPage } from "./selected-rows";

type OpenerText = Omit<Opener, "selectedRows">;

/** A dialog that appears or changes its text later than this after a click may have another cause. */
const MAX_OPENING_DELAY_MS = 500;

interface Click {
  control: Element;
  text: OpenerText;
  /** A value of `performance.now()`. */
  clickedAt: number;
  previousDialogs: Element[];
  /** Set once a dialog has appeared. `dialogTexts` has the text of each one that did. */
  result?: { opener: Opener; dialogTexts: Map<Element, string> };
}

const queryDialogs = createLiveQuery(DIALOG_SELECTOR);

let candidate: { control: WeakRef<Element>; text: OpenerText } | null = null;
let lastClick: Click | null = null;

function isOpen(dialog: Element): boolean {
  return dialog.checkVisibility({ visibilityProperty: true });
}

function readDialogTexts(dialogs: Element[]): Map<Element, string> {
  return new Map(dialogs.map((dialog) => [dialog, dialog.textContent]));
}

/** Returns null if it is not known which rows `click` applies to. */
function buildOpener({ control, text }: Click): Opener | null {
  invalidateCaches();
  const rows = findSelectedRowsOfPage();
  if (!rows) return null;
  const otherRows = rows.filter((row) => !isWithin(control, row));
  if (!text.row && otherRows.length === rows.length)
    return { ...text, selectedRows: rows.map(readLine) };
  // A row's own control may apply to that row, or to the selection.
  return otherRows.length ? null : { ...text, selectedRows: [] };
}

/** Binds `click` to the first dialogs that appear. Returns false once it cannot be the cause of what is shown. */
function updateClick(click: Click, records: MutationRecord[]): boolean {
  const isRecent = performance.now() - click.clickedAt <= MAX_OPENING_DELAY_MS;
  if (!click.result) {
    if (!isRecent) return false;
    const dialogs = queryDialogs().filter(
      (dialog) => isOpen(dialog) && !click.previousDialogs.includes(dialog),
    );
    if (!dialogs.length) return true;
    const opener = buildOpener(click);
    if (opener)
      click.result = { opener, dialogTexts: readDialogTexts(dialogs) };
    return !!opener;
  }
  const { dialogTexts } = click.result;
  const dialogs = [...dialogTexts.keys()];
  // A dialog that is closed and shown again in one task is never seen closed.
  const isReopened = records.some(
    ({ target, attributeName }) =>
      attributeName === "open" && dialogTexts.has(target as Element),
  );
  if (isRecent) click.result.dialogTexts = readDialogTexts(dialogs);
  else if (isReopened) return false;
  return [...click.result.dialogTexts].every(
    ([dialog, text]) => isOpen(dialog) && dialog.textContent === text,
  );
}

function updateLastClick(records: MutationRecord[] = []): void {
  if (lastClick && !updateClick(lastClick, records)) lastClick = null;
}

function recordClick(event: MouseEvent): void {
  if (!event.isTrusted) return;
  lastClick = null;
  const control = candidate?.control.deref();
  if (!control || !event.composedPath().includes(control)) return;
  lastClick = {
    control,
    text: candidate!.text,
    clickedAt: performance.now(),
    previousDialogs: queryDialogs().filter(isOpen),
  };
  // A style or a transition can show a dialog with no mutation.
  setTimeout(updateLastClick, MAX_OPENING_DELAY_MS / 2);
}

/** Keeps the `text` of `control` as it is before its click, since a list may reuse its rows afterwards. */
export function recordOpenerCandidate(
  control: Element,
  text: OpenerText,
): void {
  candidate = { control: new WeakRef(control), text };
}

/** Any later click or key ends the record, so that it is never that of an earlier dialog. */
export function trackOpener(): void {
  const options = { capture: true, passive: true };
  addEventListener("click", recordClick, options);
  addEventListener("keydown", () => (lastClick = null), options);
  addMutationListener(updateLastClick);
}

/** Returns null unless the last click opened `dialog`, and that has stayed open and unchanged. */
export function readOpener(dialog: Element): Opener | null {
  updateLastClick();
  const result = lastClick?.result;
  return result?.dialogTexts.has(dialog) ? result.opener : null;
}
