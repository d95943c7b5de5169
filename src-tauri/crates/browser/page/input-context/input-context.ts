// Reads the input context: everything that the gate and the operator learn from the page about an input.
import { getHitAreas } from "../aria/hit-areas";
import { getName, getNameOrText } from "../aria/names";
import { getRole, isWidget } from "../aria/roles";
import { isExpandable } from "../aria/states";
import type { FrameContext, Gesture, InputContext } from "../bindings";
import { getFrameOwner } from "../dom/frames";
import { getBounds } from "../dom/geometry";
import { isDialog, ROW_SELECTOR } from "../dom/selectors";
import { findClosest, findDescendants } from "../dom/traversal";
import { findScope, getScopeNodes, type Scope } from "../fingerprint/scope";
import { getUncommittedField } from "../forms/blur";
import { readEdits } from "../forms/edit-history";
import { readField } from "../forms/field";
import { getFormTarget } from "../forms/form";
import { splitLines, truncateText } from "../text/normalize";
import { getShortText } from "../text/reader";
import { readGraphics } from "./graphics";
import {
  readButtonLabels,
  readNavigationLines,
  readSelectedRows,
} from "./nearby-controls";
import { findMenuButton } from "./menus";
import { readOpener, recordOpenerCandidate } from "./opener";
import {
  findPrecedingHeading,
  readExcerpt,
  readPageHeading,
} from "./page-text";
import { findRelatedFields } from "./related-fields";
import {
  readBackgroundPanels,
  readNoticeLines,
  readSidePanels,
  readSummary,
} from "./summary";
import {
  readControlRowCells,
  readOtherCells,
  readPricedRowCells,
} from "./tables";

const HINT_ATTRIBUTES = [
  "id",
  "name",
  "title",
  "data-testid",
  "data-test",
  "data-action",
  "data-method",
  "data-confirm",
];
const HINT_CLASS = /icon|^(fa|bi|mdi|lucide|glyphicon)-|danger|destructive/i;
const POPUP_TRIGGER_SELECTOR = `[aria-haspopup]:not([aria-haspopup=false]), [popovertarget], [command^=show], [data-modal],
  :is([data-toggle], [data-bs-toggle]):not([data-toggle=tooltip], [data-bs-toggle=tooltip])`;
const MAX_ICONS = 3;
const MAX_HINT_LENGTH = 120;
const MAX_SCOPE_NODE_TEXT_LENGTH = 1500;

function getHintClasses(element: Element): string[] {
  return [...element.classList].filter((name) => HINT_CLASS.test(name));
}

/** Returns the attributes and icon names that may reveal what `control` does. */
function getHints(control: Element): string[] {
  const hints = HINT_ATTRIBUTES.map((name) => control.getAttribute(name) ?? "");
  hints.push(...getHintClasses(control));
  for (const icon of findDescendants(
    control,
    (element) => element.matches("i, svg, img, [class*=icon]"),
    MAX_ICONS,
  )) {
    hints.push(
      ...getHintClasses(icon),
      icon.getAttribute("data-testid") ?? icon.getAttribute("data-icon") ?? "",
    );
  }
  return hints
    .filter(Boolean)
    .map((hint) => truncateText(hint, MAX_HINT_LENGTH));
}

/** Puts a button's visible text first if its name omits that, since the operator sees the text and not the `aria-label`. */
function getControlLabel(control: Element, gesture: Gesture): string {
  const name = getName(control);
  const visibleText =
    gesture === "activate" && getRole(control) === "button"
      ? getShortText(control)
      : "";
  const isOmittedFromName =
    /\p{L}{2}/u.test(visibleText) &&
    !name.toLowerCase().includes(visibleText.toLowerCase());
  return isOmittedFromName
    ? `${visibleText} (${name})`
    : removeIconText(control, getNameOrText(control));
}

/** An icon's `alt` often repeats the text beside it, so that the name is "Delete Delete". */
function removeIconText(control: Element, name: string): string {
  const altText = control.querySelector("img[alt]")?.getAttribute("alt");
  if (!altText || !name.startsWith(`${altText} `)) return name;
  const text = name.slice(altText.length + 1);
  return text.toLowerCase().includes(altText.toLowerCase()) ? text : name;
}

function opensPopup(control: Element): boolean {
  // The text of a custom list's wrapper is its placeholder or its value, and not a command.
  const wrapsCombobox =
    !isWidget(control) && !!control.querySelector("[role=combobox]");
  return (
    wrapsCombobox ||
    isExpandable(control) ||
    control.matches(POPUP_TRIGGER_SELECTOR)
  );
}

function getAbsoluteHref(control: Element): string | null {
  const href = control.getAttribute("href");
  return href === null
    ? null
    : (URL.parse(href, document.baseURI)?.href ?? href);
}

function getLanguage(element: Element): string {
  return (
    findClosest(element, (ancestor) =>
      ancestor.hasAttribute("lang"),
    )?.getAttribute("lang") ?? ""
  );
}

/** Reads the legible text of the control's item, or else of its `dialog`, or else of its `scope`. */
function readScopeText(
  control: Element,
  scope: Scope | null,
  dialog: Element | null,
): string {
  let nodes: Node[] = [];
  if (dialog && !scope?.isItem) nodes = [dialog];
  else if (scope) nodes = getScopeNodes(scope, control);
  const text = nodes
    .map((node) => readExcerpt(node, MAX_SCOPE_NODE_TEXT_LENGTH, "forward"))
    .join("");
  return splitLines(text.toWellFormed()).join("\n");
}

/** Returns an empty string outside a table row. Any other repeated item may be a toolbar that the page has twice. */
function readRowText(control: Element): string {
  if (!control.closest(ROW_SELECTOR)) return "";
  const scope = findScope(control);
  return scope?.root.matches(ROW_SELECTOR)
    ? readScopeText(control, scope, null)
    : readOtherCells(control);
}

/** `submittedForm` is the form that the input submits, if any. */
export function buildInputContext(
  control: Element,
  gesture: Gesture,
  submittedForm: HTMLFormElement | null,
): InputContext {
  const scope = findScope(control);
  const dialog = findClosest(control, isDialog);
  const summary = readSummary(control);
  const { submitted: fields, all: allFields } = findRelatedFields(
    control,
    scope,
  );
  const uncommittedField = getUncommittedField();
  const uncommittedIndex = uncommittedField
    ? fields.indexOf(uncommittedField)
    : -1;
  const isActivation = gesture === "activate";
  const label = getControlLabel(control, gesture);
  const context = readScopeText(control, scope, dialog);
  // A menu's item acts on the row of the menu's button.
  const rowControl = (isActivation && findMenuButton(control)) || control;
  if (isActivation && !dialog)
    recordOpenerCandidate(control, { label, row: readRowText(rowControl) });
  return {
    url: location.href,
    frameUrl: location.href,
    title: document.title,
    lang: getLanguage(control),
    control: {
      role: getRole(control),
      label,
      hints: getHints(control),
      gesture,
      href: getAbsoluteHref(control),
      form: submittedForm && getFormTarget(submittedForm, control),
      inDialog: !!dialog,
      opensSomething: opensPopup(control),
      bounds: getBounds(getHitAreas(control)[0] ?? control),
    },
    fields: fields.map(readField),
    uncommittedFieldIndex: uncommittedIndex < 0 ? null : uncommittedIndex,
    edits: isActivation ? readEdits(allFields) : [],
    buttonLabels: isActivation ? readButtonLabels(control) : [],
    navigationLines: isActivation ? readNavigationLines(control) : [],
    selectedRows: isActivation ? readSelectedRows(control, fields) : [],
    rowCells: isActivation ? readControlRowCells(rowControl) : [],
    pricedRowCells: isActivation ? readPricedRowCells(summary.root) : [],
    opener: isActivation && dialog ? readOpener(dialog) : null,
    heading: findPrecedingHeading(control),
    pageHeading: isActivation ? readPageHeading() : "",
    context,
    summary: summary.lines,
    beside: readSidePanels(summary.root),
    notices: readNoticeLines(),
    background: isActivation ? readBackgroundPanels(summary.root) : [],
    graphics: isActivation ? readGraphics(control) : [],
    readAt: Date.now(),
    utcOffsetMinutes: -new Date().getTimezoneOffset(),
  };
}

/** Reads what this document adds to the input context of a control in the child frame `frameId`. */
export function readFrameContext(frameId: string): FrameContext {
  const owner = getFrameOwner(frameId);
  const summary = readSummary(owner);
  return {
    summary: summary.lines,
    background: readBackgroundPanels(summary.root),
    graphics: readGraphics(owner),
  };
}
