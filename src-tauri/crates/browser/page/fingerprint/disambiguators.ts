// Properties that distinguish two controls with the same role, name and context.
import { computeAriaName } from "../aria/names";
import { getRole, hasToggleRole } from "../aria/roles";
import { getCheckedState } from "../aria/states";
import { memoize } from "../dom/cache";
import { activity } from "../dom/mutations";
import { getDisplayValue } from "../forms/field";
import { getFormElements, getSubmittedForm } from "../forms/form";
import { getShortText } from "../text/reader";
import { findScopeHeading } from "./headings";
import type { Scope } from "./scope";

export interface Disambiguators {
  heading?: string;
  /** The id of the record that the control acts on. */
  recordId?: string;
  imageUrl?: string;
  title?: string;
  /** The visible text of a control that is named by `aria-label`. */
  visibleLabel?: string;
  /** The state of a toggle, or the selections of a submit button's form. */
  state?: string;
  /** The time of the agent's last input. A later input may be what changed `state`. */
  lastInputAt: number;
}

const RECORD_ID_FIELD = /(^|[-_[])(id|pk|sku)\]?$|[a-z]I[dD]$/;
const VOLATILE_FIELD =
  /session|request|build|csrf|token|nonce|view|form|page|trace|correlation|client|track|visit/i;
const RECORD_ID_ATTRIBUTES = [
  "data-id",
  "data-key",
  "data-row-id",
  "data-row-key",
  "data-item-id",
  "data-sku",
];
const MAX_SELECTIONS = 50;

/** A form with only hidden fields is a row's action, and its id fields identify the row. */
const getFormRecordId = memoize((form: HTMLFormElement): string => {
  const fields = getFormElements(form).filter(
    (element) =>
      !element.matches("button, [type=submit], [type=image], fieldset"),
  );
  if (!fields.every((field) => field.matches("[type=hidden]"))) return "";
  const pairs: string[] = [];
  for (const field of fields) {
    const name = field.getAttribute("name") ?? "";
    if (RECORD_ID_FIELD.test(name) && !VOLATILE_FIELD.test(name))
      pairs.push(`${name}=${getDisplayValue(field)}`);
  }
  return pairs.join(" ");
});

const describeFormSelections = memoize((form: HTMLFormElement): string => {
  const selections = getFormElements(form)
    .filter((element) => element.matches("select, input:checked"))
    .slice(0, MAX_SELECTIONS)
    .map((field) =>
      field.localName === "select"
        ? getDisplayValue(field)
        : computeAriaName(field),
    );
  return selections.join(", ") || "nothing chosen";
});

function getSubmitterPair(submitter: Element): string {
  const name = submitter.getAttribute("name");
  return name ? `${name}=${submitter.getAttribute("value") ?? ""}` : "";
}

/** True if the effect of a click on `element` depends on its state, which a radio button's does not. */
function invertsOnClick(element: Element): boolean {
  return hasToggleRole(element)
    ? !getRole(element).endsWith("radio")
    : element.hasAttribute("aria-pressed");
}

function getRowRecordId(row: Element): string {
  return (
    RECORD_ID_ATTRIBUTES.map((name) => row.getAttribute(name)).find(Boolean) ??
    ""
  );
}

function getRowImageUrl(row: Element): string | undefined {
  return row
    .querySelector("img[src]:not([src^='data:'])")
    ?.getAttribute("src")
    ?.split("?")[0];
}

export function computeDisambiguators(
  element: Element,
  scope: Scope | null,
  context: string,
): Disambiguators {
  const disambiguators: Disambiguators = {
    lastInputAt: activity.lastInputAt,
    title: element.getAttribute("title") ?? "",
  };
  if (scope) disambiguators.heading = findScopeHeading(scope, context);
  if (
    element.hasAttribute("aria-label") &&
    /^(button|link)$/.test(getRole(element))
  )
    disambiguators.visibleLabel = getShortText(element);
  const form = getSubmittedForm(element);
  if (form) {
    disambiguators.recordId =
      `${getFormRecordId(form)} ${getSubmitterPair(element)}`.trim();
    disambiguators.state = describeFormSelections(form);
  } else if (invertsOnClick(element)) {
    disambiguators.state = getCheckedState(element) ? "on" : "off";
  }
  // A list may renumber its rows, so row keys count only when the row has no text.
  const row = context
    ? null
    : element.closest("tr, li, article, [role=row], [role=listitem]");
  if (row) {
    disambiguators.recordId ||= getRowRecordId(row);
    disambiguators.imageUrl = getRowImageUrl(row);
  }
  return disambiguators;
}
