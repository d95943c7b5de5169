// Remembers what each field showed before it was first edited, so that a card can list the changes.
import { getName } from "../aria/names";
import { isEditingHost } from "../aria/roles";
import type { Field, FieldEdit } from "../bindings";
import { queryAll } from "../dom/traversal";
import { getShortText } from "../text/reader";
import { findCaption } from "./captions";
import { getDisplayValue, isNativeField, readField } from "./field";

interface EditRecord {
  initialValue: string;
  /** The value after the last edit. A different current value was set by the page. */
  editedValue: string;
}

const records = new WeakMap<Element, EditRecord>();

/** True for a list that shows its value as text. One that wraps a field is edited through that. */
function isCustomList(element: Element): boolean {
  return (
    element.getAttribute("role") === "combobox" &&
    !isNativeField(element) &&
    !element.querySelector("input, select, textarea")
  );
}

export function isEditedCustomList(element: Element): boolean {
  return records.has(element) && isCustomList(element);
}

function isField(element: Element): boolean {
  return (
    isNativeField(element) || isEditingHost(element) || isCustomList(element)
  );
}

function isRadio(element: Element): element is HTMLInputElement {
  return element instanceof HTMLInputElement && element.type === "radio";
}

/** Returns the radio buttons of the group of `field`, or else `field` alone. The first member is the key in `records`. */
function getGroup(field: Element): Element[] {
  if (!isRadio(field) || !field.name) return [field];
  const root = field.getRootNode() as ParentNode;
  return [
    ...root.querySelectorAll(`input[name="${CSS.escape(field.name)}"]`),
  ].filter((member) => isRadio(member) && member.form === field.form);
}

function readGroupValue(group: Element[]): string {
  const field = group[0]!;
  if (isRadio(field)) {
    const checkedRadio = group.find((radio) => radio.matches(":checked"));
    return checkedRadio ? getName(checkedRadio) : "";
  }
  if (field instanceof HTMLInputElement && field.type === "checkbox")
    return field.checked ? "on" : "off";
  return getDisplayValue(field);
}

/** True if the values differ at most in formatting, as "1200" and "1,200.00" do. */
function isSameValue(first: string, second: string): boolean {
  const normalize = (value: string) =>
    value
      .replace(/([.,]\d)0$|[.,]00$/, "$1")
      .replace(/[^\p{L}\p{N}]/gu, "")
      .toLowerCase();
  return normalize(first) === normalize(second);
}

/** Call before `field` may be edited. If the page replaced its value, as it does for another record, that is the new initial value. */
export function recordInitialValue(field: Element): void {
  if (!isField(field)) return;
  const group = getGroup(field);
  const value = readGroupValue(group);
  const record = records.get(group[0]!);
  const isCurrent =
    record &&
    (record.initialValue === record.editedValue
      ? record.editedValue === value
      : isSameValue(record.editedValue, value));
  if (!isCurrent)
    records.set(group[0]!, { initialValue: value, editedValue: value });
}

function recordEditedValue(field: Element): void {
  const group = getGroup(field);
  const record = records.get(group[0]!);
  if (record) record.editedValue = readGroupValue(group);
}

/** A script applies the choice with no `input` event. `readEdits` reports it only if the open list then shows the option's text. */
function recordChosenOption(event: PointerEvent): void {
  const [target] = event.composedPath();
  const option = target instanceof Element && target.closest("[role=option]");
  if (!option) return;
  const [list, otherList] = queryAll("[role=combobox][aria-expanded=true]");
  if (!list || otherList) return;
  recordInitialValue(list);
  const record = records.get(list);
  if (record) record.editedValue = getShortText(option);
}

export function trackEdits(): void {
  addEventListener("pointerdown", recordChosenOption, {
    capture: true,
    passive: true,
  });
  const addListener = (type: string, record: (field: Element) => void) =>
    addEventListener(
      type,
      (event) => {
        const [target] = event.composedPath();
        if (!(target instanceof Element)) return;
        const field = isField(target)
          ? target
          : target.closest("label")?.control;
        if (field) record(field);
      },
      { capture: true, passive: true },
    );
  addListener("pointerdown", recordInitialValue);
  addListener("focusin", recordInitialValue);
  addListener("input", recordEditedValue);
}

/** The request has the id of a custom list's option, which the page does not show. Such a list may be named by its own `displayValue`. */
function readEditedField(element: Element, displayValue: string): Field {
  const field = readField(element);
  if (!isCustomList(element))
    return { ...field, label: field.label || findCaption(element) };
  const isNamed = field.label && !field.label.includes(displayValue);
  const label = isNamed ? field.label : findCaption(element);
  return { ...field, kind: "select", value: "", label };
}

/** Returns the edits of those `fields` whose value differs from the initial one. */
export function readEdits(fields: Element[]): FieldEdit[] {
  return fields.flatMap((field) => {
    if (isRadio(field) && !field.checked) return [];
    const group = getGroup(field);
    const record = records.get(group[0]!);
    if (!record || record.initialValue === record.editedValue) return [];
    const value = readGroupValue(group);
    if (
      value === record.initialValue ||
      !isSameValue(record.editedValue, value)
    )
      return [];
    const before = record.initialValue;
    return [{ field: readEditedField(field, value), before, after: value }];
  });
}
