// Generates the most robust selector for an element.
import { getName } from "../aria/names";
import { getRole, isWidget } from "../aria/roles";
import type { Target } from "../bindings";
import { memoizeValue } from "../dom/cache";
import { queryAll } from "../dom/traversal";

/** A generated id differs from one page load to the next. */
const GENERATED_ID =
  /\d{3}|^[:«_]|^(mui|radix|react|ember|headlessui)|[0-9a-f]{8}/i;

/** In order of preference. */
const attributeIndexes = [
  "data-testid",
  "data-test",
  "data-qa",
  "id",
  "name",
].map((name) => ({
  name,
  getElementsByValue: memoizeValue(() =>
    Map.groupBy(queryAll(`[${name}]`), (element) => element.getAttribute(name)),
  ),
}));

const groupWidgetsByRoleAndName = memoizeValue(() => {
  const widgets = queryAll(
    "a, button, input, select, textarea, summary, [role]",
  ).filter(isWidget);
  return Map.groupBy(
    widgets,
    (widget) => `${getRole(widget)} ${getName(widget)}`,
  );
});

/** The key `null` stands for the position before a first child. */
const getChildPositionCache = memoizeValue(
  () => new Map<Element | null, number>([[null, 0]]),
);

function findAttributeSelector(element: Element): string | undefined {
  for (const { name, getElementsByValue } of attributeIndexes) {
    const value = element.getAttribute(name);
    if (!value || GENERATED_ID.test(value)) continue;
    if (name === "id" && document.getElementById(value) === element)
      return `#${CSS.escape(value)}`;
    if (getElementsByValue().get(value)?.length === 1)
      return `${element.localName}[${name}=${JSON.stringify(value)}]`;
  }
  return undefined;
}

/** Returns the `:nth-child` position. Counts back only to a cached sibling, which keeps a long list linear. */
function getChildPosition(element: Element): number {
  const positions = getChildPositionCache();
  let sibling: Element | null = element;
  let distance = 0;
  while (!positions.has(sibling)) {
    sibling = sibling!.previousElementSibling;
    distance++;
  }
  const position = positions.get(sibling)! + distance;
  positions.set(element, position);
  return position;
}

function buildPathSelector(element: Element): string {
  const uniqueSelector =
    element === document.body ? "body" : findAttributeSelector(element);
  if (uniqueSelector) return uniqueSelector;
  const prefix = element.parentElement
    ? `${buildPathSelector(element.parentElement)} > `
    : "";
  return `${prefix}${CSS.escape(element.localName)}:nth-child(${getChildPosition(element)})`;
}

/** Scans the whole page, once until the caches are invalidated. */
function hasUniqueRoleAndName(widget: Element): boolean {
  return (
    groupWidgetsByRoleAndName().get(`${getRole(widget)} ${getName(widget)}`)
      ?.length === 1
  );
}

/** Prefers an attribute, then role and name, then a path. Pass `isUnique` to avoid a scan for widgets with that role and name. */
export function generateSelector(
  element: Element,
  isUnique = hasUniqueRoleAndName,
): Target {
  const attributeSelector = findAttributeSelector(element);
  if (attributeSelector) return attributeSelector;
  const name = getName(element);
  return name && isWidget(element) && isUnique(element)
    ? { role: getRole(element), name }
    : buildPathSelector(element);
}
