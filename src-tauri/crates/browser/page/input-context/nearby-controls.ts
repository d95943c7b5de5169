// Reads what the other controls near an input's target say: buttons, menus and selected rows.
import { createLiveQuery } from "../dom/live-query";
import { containsAmount } from "../text/amounts";
import { readLegibleText, readLine, splitTruncatedLines } from "./page-text";
import { findSelectedRows } from "./selected-rows";

const MAX_BUTTONS = 60;
const MAX_MENUS = 30;
const MAX_MENU_LINKS = 60;
const LINK_SELECTOR = "a[href], button, [role=tab], [role=menuitem]";

const queryButtons = createLiveQuery("button, [role=button]");
const queryMenus = createLiveQuery(
  "ul, ol, menu, header, footer, aside, [role=menubar], [role=tablist], [role=toolbar]",
);

function readText(element: Element): string {
  return readLegibleText(element) ?? "";
}

function countLetters(text: string): number {
  return text.replace(/[^\p{L}\p{N}]/gu, "").length;
}

/** Reads the text of the buttons, other than `control`, that submit no form. */
export function readButtonLabels(control: Element): string[] {
  const isSubmitButton = (button: Element) =>
    button instanceof HTMLButtonElement &&
    !!button.form &&
    button.type === "submit";
  return queryButtons()
    .slice(0, MAX_BUTTONS)
    .filter((button) => button !== control && !isSubmitButton(button))
    .map(readLine)
    .filter(Boolean);
}

/** True if `container` has several links, and no text outside them. */
function isMenu(container: Element): boolean {
  const text = readText(container);
  if (!text.trim() || containsAmount(text)) return false;
  const links = container.querySelectorAll(LINK_SELECTOR);
  return (
    links.length > 1 &&
    links.length <= MAX_MENU_LINKS &&
    countLetters([...links].map(readText).join("")) >= countLetters(text)
  );
}

/** Reads the lines of the menus that are not marked up as navigation. */
export function readNavigationLines(control: Element): string[] {
  const lines = queryMenus()
    .slice(0, MAX_MENUS)
    .filter((container) => !container.contains(control) && isMenu(container))
    .flatMap((menu) => splitTruncatedLines(readText(menu)));
  return [...new Set(lines)];
}

/** Reads the rows that `findSelectedRows` finds for `fields`. Empty if `control` is in one. */
export function readSelectedRows(
  control: Element,
  fields: Element[],
): string[] {
  const rows = findSelectedRows(fields) ?? [];
  if (rows.some((row) => row.contains(control))) return [];
  return rows.map(readLine).filter(Boolean);
}
