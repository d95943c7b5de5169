// Reads form fields.
import { hasHitArea } from "../aria/hit-areas";
import { getLabels } from "../aria/labels";
import { getName } from "../aria/names";
import { isEditingHost } from "../aria/roles";
import type { Field } from "../bindings";
import { isEditorInput } from "../dom/proxy-boxes";
import { findDescendants } from "../dom/traversal";
import { isVisible } from "../dom/visibility";
import { getFieldSignals } from "./field-signals";

export type NativeField =
  HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;

export function isNativeField(element: Element): element is NativeField {
  return (
    element instanceof HTMLSelectElement ||
    element instanceof HTMLTextAreaElement ||
    (element instanceof HTMLInputElement &&
      !/^(submit|button|reset|image)$/.test(element.type))
  );
}

export function isFileInput(element: Element): element is HTMLInputElement {
  return element instanceof HTMLInputElement && element.type === "file";
}

export function acceptsText(element: Element): boolean {
  return (
    element instanceof HTMLTextAreaElement ||
    (element instanceof HTMLInputElement &&
      !/^(checkbox|radio|file|submit|button|reset|image|hidden)$/.test(
        element.type,
      )) ||
    (element instanceof HTMLElement && element.isContentEditable) ||
    isEditorInput(element)
  );
}

/** Returns the first of these that satisfies `predicate`: `element`, the control that it labels, or its only matching descendant. */
export function findWrappedControl(
  element: Element,
  predicate: (element: Element) => boolean,
): Element | undefined {
  if (predicate(element)) return element;
  if (
    element instanceof HTMLLabelElement &&
    element.control &&
    predicate(element.control)
  )
    return element.control;
  const controls = findDescendants(
    element,
    (descendant) =>
      predicate(descendant) &&
      descendant.getAttribute("aria-hidden") !== "true",
    2,
  );
  return controls.length === 1 ? controls[0] : undefined;
}

/** Returns the value as a user reads it: option labels for a `<select>`, and file names for a file input. */
export function getDisplayValue(element: Element): string {
  if (element instanceof HTMLSelectElement)
    return [...element.selectedOptions]
      .map((option) => option.label)
      .join(", ");
  if (element instanceof HTMLInputElement && element.files)
    return [...element.files].map((file) => file.name).join(", ");
  if (isNativeField(element)) return element.value;
  return (
    element.getAttribute("aria-valuetext") ??
    element.getAttribute("aria-valuenow") ??
    (element as HTMLElement).innerText?.trim() ??
    ""
  );
}

function getSubmittedValue(element: Element): string {
  if (!(element instanceof HTMLSelectElement)) return getDisplayValue(element);
  return [...element.selectedOptions].map((option) => option.value).join(", ");
}

function getFieldKind(element: Element): string {
  if (element instanceof HTMLSelectElement) return "select";
  if (element instanceof HTMLInputElement) return element.type;
  return isNativeField(element) || isEditingHost(element) ? "textarea" : "text";
}

function isFieldHidden(element: Element, kind: string): boolean {
  if (kind === "hidden") return true;
  if (kind === "checkbox" || kind === "radio") return !hasHitArea(element);
  return !isVisible(element) && !getLabels(element).some(isVisible);
}

function getLegendText(element: Element): string | undefined {
  return element
    .closest("fieldset")
    ?.querySelector("legend")
    ?.textContent.trim();
}

export function readField(element: Element): Field {
  const value = getSubmittedValue(element);
  const kind = getFieldKind(element);
  const name = kind === "hidden" ? "" : getName(element);
  // The legend labels a radio group, and the name of the radio button is then its displayed value.
  const legend = kind === "radio" ? getLegendText(element) : undefined;
  let displayValue = legend ? name : null;
  if (kind === "select" && getDisplayValue(element) !== value)
    displayValue = getDisplayValue(element);
  const signals = getFieldSignals(element);
  return {
    name: element.getAttribute("name") ?? element.id,
    label: legend ?? name,
    kind: signals.wasPassword && kind === "text" ? "password" : kind,
    autocomplete: element.getAttribute("autocomplete") ?? "",
    value,
    shown: displayValue,
    hidden: isFieldHidden(element, kind),
    signals,
  };
}
