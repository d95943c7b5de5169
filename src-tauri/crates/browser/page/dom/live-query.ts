// A selector query that is updated from mutation records, so that a repeated query costs only what has changed.
import { addMutationListener } from "./mutations";
import { getConnectedShadowRoots } from "./shadow-roots";

/** With more pending records than this, querying the whole document is cheaper. */
const MAX_PENDING_RECORDS = 500;
/** Likewise for new matches, since comparing the positions of two elements visits their siblings. */
const MAX_INSERTIONS = 16;

/** Returns the index at which `element` belongs among `elements`, which are in document order. */
function findInsertionIndex(elements: Element[], element: Element): number {
  let [low, high] = [0, elements.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    const position = elements[middle]!.compareDocumentPosition(element);
    if (position & Node.DOCUMENT_POSITION_FOLLOWING) low = middle + 1;
    else high = middle;
  }
  return low;
}

function listMatchesWithin(nodes: NodeList, selector: string): Element[] {
  return [...nodes].flatMap((node) =>
    node instanceof Element ? [node, ...node.querySelectorAll(selector)] : [],
  );
}

/** `selector` must depend only on an element's own tag and attributes. */
export function createLiveQuery(selector: string): () => readonly Element[] {
  let matches: Element[] | undefined;
  let pendingRecords: MutationRecord[] = [];
  const isMatch = (element: Element) =>
    element.getRootNode() === document && element.matches(selector);

  addMutationListener((records) => {
    if (pendingRecords.length + records.length > MAX_PENDING_RECORDS) {
      matches = undefined;
      pendingRecords = [];
    } else if (matches) {
      pendingRecords.push(...records);
    }
  });

  /** Returns undefined if there are too many new matches. */
  function applyRecords(previous: Element[]): Element[] | undefined {
    const affectedElements = new Set(
      pendingRecords.flatMap(({ type, target, addedNodes }) =>
        type === "attributes"
          ? [target as Element]
          : listMatchesWithin(addedNodes, selector),
      ),
    );
    const insertions = [...affectedElements].filter(isMatch);
    if (insertions.length > MAX_INSERTIONS) return undefined;
    const hasRemovals = pendingRecords.some(
      ({ removedNodes }) => removedNodes.length,
    );
    const updated = previous.filter(
      (element) =>
        !affectedElements.has(element) && (!hasRemovals || isMatch(element)),
    );
    for (const element of insertions)
      updated.splice(findInsertionIndex(updated, element), 0, element);
    return updated;
  }

  return () => {
    if (matches && pendingRecords.length) matches = applyRecords(matches);
    pendingRecords = [];
    matches ??= [...document.querySelectorAll(selector)];
    const shadowMatches = getConnectedShadowRoots().flatMap((root) => [
      ...root.querySelectorAll(selector),
    ]);
    return shadowMatches.length ? [...matches, ...shadowMatches] : matches;
  };
}
