// Reads values from the page for the agent.
import { getCheckedState } from "../aria/states";
import type { ElementContent, ReadKind, Target } from "../bindings";
import { isRendered } from "../dom/visibility";
import { ActionabilityError } from "../errors";
import {
  findWrappedControl,
  getDisplayValue,
  isNativeField,
} from "../forms/field";
import { markValue } from "../forms/value-markers";
import { locateElement } from "../refs/locate";
import { getVisibleLines } from "../text/reader";
import { buildTableGrid } from "./table-grid";

const MAX_NAMES_PER_STORAGE = 200;

function readTable(table: Element): string[][] {
  const rows = buildTableGrid(table).filter(({ row }) => isRendered(row));
  if (!rows.length)
    throw new ActionabilityError(
      "ELEMENT_UNUSABLE",
      "It has no rows. Name a table or a grid, or read it as text.",
    );
  return rows.map(({ slots }) =>
    slots.map((slot) => (slot ? getVisibleLines(slot.cell).join(" ") : "")),
  );
}

function readValue(field: Element): string | boolean {
  if (field.matches("[type=checkbox], [type=radio], [aria-checked]"))
    return getCheckedState(field) === true;
  const value = getDisplayValue(field);
  return value && markValue(field, value);
}

export function readElement(target: Target, kind: ReadKind): ElementContent {
  const element = locateElement(target);
  switch (kind) {
    case "table":
      return readTable(element);
    case "value":
      return readValue(findWrappedControl(element, isNativeField) ?? element);
    case "text":
      return isNativeField(element)
        ? readValue(element)
        : getVisibleLines(element).join("\n");
  }
}

/** Lists the web storage keys and IndexedDB databases of this frame's origin. */
export async function listStorageNames(): Promise<string[]> {
  // Storage access throws in a sandboxed frame, which has an opaque origin.
  if (origin === "null") return [];
  const databases = await indexedDB.databases().catch(() => []);
  const namesByStorage = {
    localStorage: Object.keys(localStorage),
    sessionStorage: Object.keys(sessionStorage),
    indexedDB: databases.map(({ name }) => name),
  };
  return Object.entries(namesByStorage).flatMap(([storage, names]) =>
    names
      .slice(0, MAX_NAMES_PER_STORAGE)
      .map((name) => `${name} (${storage}, ${origin})`),
  );
}
