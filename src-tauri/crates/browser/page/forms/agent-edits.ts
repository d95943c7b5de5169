// What the agent has entered in this document.

const MAX_ENTERED_VALUES = 21;

const editedFields = new WeakSet<Element>();
const enteredValues: string[] = [];

export function markEditedByAgent(field: Element): void {
  editedFields.add(field);
}

export function wasEditedByAgent(field: Element): boolean {
  return editedFields.has(field);
}

/** Records a value that the agent types or selects. */
export function recordEnteredValue(value: string): void {
  enteredValues.push(value);
  if (enteredValues.length > MAX_ENTERED_VALUES) enteredValues.shift();
}

export function getLastEnteredValue(): string {
  return enteredValues.at(-1) ?? "";
}

export function wasRecentlyEntered(value: string): boolean {
  return enteredValues.includes(value);
}
