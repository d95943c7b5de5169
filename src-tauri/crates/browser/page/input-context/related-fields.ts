// Finds the fields whose values a control may submit.
import { isEditingHost } from "../aria/roles";
import { DIALOG_SELECTOR, isDialog } from "../dom/selectors";
import { findDescendants, getParent } from "../dom/traversal";
import { isVisible } from "../dom/visibility";
import type { Scope } from "../fingerprint/scope";
import { isEditedCustomList, readEdits } from "../forms/edit-history";
import { isNativeField } from "../forms/field";
import { getFormElements, getOwnerForm, getSubmittedForm } from "../forms/form";
import { isBoilerplate, readLegibleText } from "./page-text";

const MAX_FIELDS = 200;
const MAX_FORM_ELEMENTS = 2000;
const MAX_ADJACENT_FORM_DEPTH = 8;
const MAX_ADJACENT_FORMS = 5;
const PAGE_SELECTOR = "main, body";
const BOUNDARY_SELECTOR = `${DIALOG_SELECTOR}, ${PAGE_SELECTOR}`;

function isValueElement(element: Element): boolean {
  return isNativeField(element) || isEditingHost(element);
}

function isRelatedElement(element: Element): boolean {
  return isValueElement(element) || isEditedCustomList(element);
}

function isSubmittable(field: Element): boolean {
  return (
    isValueElement(field) &&
    !field.matches(
      ":disabled, :is([type=checkbox], [type=radio]):not(:checked)",
    )
  );
}

function findFormFields(form: HTMLFormElement): Element[] {
  const listedFields = getFormElements(form)
    .slice(0, MAX_FORM_ELEMENTS)
    .filter(isRelatedElement);
  if (readLegibleText(form) === null) return listedFields;
  // `form.elements` omits editing hosts and fields in shadow roots.
  return [
    ...new Set([
      ...listedFields,
      ...findDescendants(form, isRelatedElement, MAX_FIELDS),
    ]),
  ];
}

/** Finds the largest ancestor of `control` that is small enough to read, up to its item, dialog or main landmark. */
function findFieldContainer(
  control: Element,
  scope: Scope | null,
): Element | null {
  let container: Element | null = null;
  for (
    let ancestor = getParent(control);
    ancestor && readLegibleText(ancestor) !== null;
    ancestor = getParent(ancestor)
  ) {
    container = ancestor;
    if (
      ancestor.matches(BOUNDARY_SELECTOR) ||
      (scope?.isItem && ancestor === scope.root)
    )
      break;
  }
  return container;
}

function findFormlessFields(control: Element, scope: Scope | null): Element[] {
  const container = findFieldContainer(control, scope);
  if (!container) return [];
  // Matching the boilerplate keeps the search out of it.
  const matches = findDescendants(
    container,
    (element) => isBoilerplate(element) || isRelatedElement(element),
    MAX_FIELDS,
  );
  return matches.filter(
    (element) => isRelatedElement(element) && !getOwnerForm(element),
  );
}

function hasSubmitButton(form: HTMLFormElement): boolean {
  return getFormElements(form).some(
    (element) => getSubmittedForm(element) && isVisible(element),
  );
}

/** Finds the fields of the only edited form near `control` that has no button of its own. A toolbar or a dialog's footer often submits such a form. */
function findAdjacentFormFields(
  control: Element,
  scope: Scope | null,
): Element[] {
  let ancestor = getParent(control);
  for (let depth = 0; depth < MAX_ADJACENT_FORM_DEPTH; depth++) {
    if (!ancestor || ancestor.matches(PAGE_SELECTOR)) break;
    const forms = ancestor.getElementsByTagName("form");
    if (forms.length > MAX_ADJACENT_FORMS) break;
    if (forms.length) {
      const [fields = [], otherFields] = [...forms]
        .filter((form) => !hasSubmitButton(form))
        .map(findFormFields)
        .filter((formFields) => readEdits(formFields).length);
      return otherFields ? [] : fields;
    }
    if (isDialog(ancestor) || (scope?.isItem && ancestor === scope.root)) break;
    ancestor = getParent(ancestor);
  }
  return [];
}

/** Finds the fields of the form of `control`, or else those of an adjacent form and the nearby ones that have no form. `scope` is that of `control`. */
export function findRelatedFields(
  control: Element,
  scope: Scope | null,
): { submitted: Element[]; all: Element[] } {
  const form = getOwnerForm(control);
  const fields = form
    ? findFormFields(form)
    : [
        ...findAdjacentFormFields(control, scope),
        ...findFormlessFields(control, scope),
      ];
  return {
    submitted: fields.filter(isSubmittable).slice(0, MAX_FIELDS),
    all: fields,
  };
}
