// Raw signals of a field, including its history in this document. Rust decides from them whether the field is secret.
import { getName } from "../aria/names";
import type { FieldSignals } from "../bindings";
import { memoize } from "../dom/cache";
import { addShadowRootListener } from "../dom/shadow-roots";
import { getStyle } from "../dom/style";
import { getFocusedElement, getParent, queryAll } from "../dom/traversal";
import { normalizeText } from "../text/normalize";

const MAX_BOX_LENGTH = 6;
const MAX_GROUP_INPUTS = 40;
const MAX_SCANNED_INPUTS = 200;
const MAX_GROUP_DEPTH = 4;
const MAX_TRACKED_PASSWORD_FIELDS = 20;

const passwordFields = new WeakSet<Element>();
const textSecurityFields = new WeakSet<Element>();
/** Visible beside a password field, so not its replacement even if the values are equal. */
const independentFields = new WeakSet<Element>();
const operatorFields = new WeakSet<Element>();
/** Strong references, because a "Show" button may replace the element and copy its value to the new one. */
const recentPasswordFields = new Set<HTMLInputElement>();

function recordTypeChanges(records: MutationRecord[]): void {
  for (const { target, oldValue } of records) {
    if (
      target instanceof HTMLInputElement &&
      oldValue?.toLowerCase() === "password"
    )
      passwordFields.add(target);
  }
}

const typeObserver = new MutationObserver(recordTypeChanges);

function trackPasswordField(input: HTMLInputElement): void {
  passwordFields.add(input);
  recentPasswordFields.add(input);
  if (recentPasswordFields.size > MAX_TRACKED_PASSWORD_FIELDS)
    recentPasswordFields.delete(recentPasswordFields.values().next().value!);
}

/** Runs before a press reaches the page, which may then remove the password type or the text security. */
function recordMaskedFields(): void {
  for (const input of queryAll("input").slice(
    0,
    MAX_SCANNED_INPUTS,
  ) as HTMLInputElement[]) {
    if (input.type === "password") trackPasswordField(input);
    else if (input.value && hasTextSecurity(getComputedStyle(input)))
      textSecurityFields.add(input);
    else if (input.value && !wasPassword(input) && input.checkVisibility())
      independentFields.add(input);
  }
}

export function trackFieldHistory(): void {
  const observeTypes = (root: Node) =>
    typeObserver.observe(root, {
      subtree: true,
      attributeFilter: ["type"],
      attributeOldValue: true,
    });
  observeTypes(document);
  addShadowRootListener(observeTypes);
  addEventListener("pointerdown", recordMaskedFields, true);
  addEventListener(
    "keydown",
    ({ key }) => {
      if (key === "Enter" || key === " ") recordMaskedFields();
    },
    true,
  );
}

const hasTextSecurity = (style: CSSStyleDeclaration) =>
  /disc|circle|square/.test(style.getPropertyValue("-webkit-text-security"));

/** True if `element` is a password input, was one, or has replaced one. */
export function wasPassword(element: Element): boolean {
  if (!(element instanceof HTMLInputElement)) return false;
  recordTypeChanges(typeObserver.takeRecords());
  if (element.type === "password") trackPasswordField(element);
  const isReplaced = (original: HTMLInputElement) =>
    original.value === element.value && !original.checkVisibility();
  if (
    element.type === "text" &&
    element.value &&
    !independentFields.has(element) &&
    recentPasswordFields.values().some(isReplaced)
  )
    passwordFields.add(element);
  return passwordFields.has(element);
}

const isShortInput = (input: HTMLInputElement) =>
  /^(text|tel|number|password)$/.test(input.type) &&
  (input.maxLength > 0
    ? input.maxLength <= MAX_BOX_LENGTH
    : /^\d{0,6}$/.test(input.value));

const getGroupInputs = memoize((container: Element): HTMLInputElement[] => {
  const inputs = container.getElementsByTagName("input");
  return inputs.item(MAX_GROUP_INPUTS)
    ? []
    : [...inputs].filter((input) => input.type !== "hidden");
});

/** The run of adjacent short inputs that includes `element`, or an empty array if it has no such neighbour. */
function getBoxGroup(element: Element): HTMLInputElement[] {
  if (!(element instanceof HTMLInputElement) || !isShortInput(element))
    return [];
  let container: Element | null = element;
  for (let depth = 0; depth < MAX_GROUP_DEPTH; depth++) {
    container = getParent(container);
    if (!container) break;
    const inputs = getGroupInputs(container);
    const index = inputs.indexOf(element);
    if (index < 0) break;
    if (inputs.length === 1) continue;
    let start = index;
    let end = index + 1;
    while (start > 0 && isShortInput(inputs[start - 1]!)) start--;
    while (end < inputs.length && isShortInput(inputs[end]!)) end++;
    return end - start > 1 ? inputs.slice(start, end) : [];
  }
  return [];
}

const getGroupLabel = memoize((firstBox: Element): string => {
  const group = firstBox.closest("fieldset, [role=group]");
  const groupName =
    group && getGroupInputs(group).every(isShortInput) ? getName(group) : "";
  return normalizeText(groupName || getName(firstBox));
});

/** Marks the focused field as entered by the operator, with the empty boxes of its group, over which a paste is usually spread. */
export function markOperatorInput(): void {
  const element = getFocusedElement();
  if (
    !element ||
    (element === document.body && !element.matches(":read-write"))
  )
    return;
  if (element.matches(":read-write, [role=spinbutton]"))
    operatorFields.add(element);
  if (element instanceof HTMLInputElement && element.maxLength > 0) {
    for (const box of getBoxGroup(element))
      if (!box.value && box.maxLength === element.maxLength)
        operatorFields.add(box);
  }
}

/** Call before the agent's text is inserted: it ends the operator's ownership if it replaces the whole value. */
export function markAgentInput(): void {
  const element = getFocusedElement();
  const isTextControl =
    element instanceof HTMLInputElement ||
    element instanceof HTMLTextAreaElement;
  if (
    isTextControl &&
    element.selectionStart === 0 &&
    element.selectionEnd === element.value.length
  )
    operatorFields.delete(element);
}

export const isEnteredByOperator = (element: Element): boolean =>
  operatorFields.has(element);

export function getFieldSignals(element: Element): FieldSignals {
  if (hasTextSecurity(getStyle(element))) textSecurityFields.add(element);
  const boxes = getBoxGroup(element);
  const { maxLength = -1 } = element as Partial<HTMLInputElement>;
  return {
    id: element.getAttribute("id") ?? "",
    placeholder: element.getAttribute("placeholder") ?? "",
    wasPassword: wasPassword(element),
    textSecurity: textSecurityFields.has(element),
    maxLength: maxLength >= 0 ? maxLength : null,
    boxValues: boxes.map((box) => box.value),
    boxIndex: Math.max((boxes as Element[]).indexOf(element), 0),
    boxLabel: boxes[0] ? getGroupLabel(boxes[0]) : "",
    enteredByOperator: operatorFields.has(element),
  };
}
