/** Dispatches the events that follow a user's edit, after a script has set the value of `field`. */
export function dispatchChangeEvents(field: Element): void {
  field.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  field.dispatchEvent(new Event("change", { bubbles: true }));
}
