// The unit that every selector compiles to, and the operations that combine such units.
import { getShadowRoot, getConnectedShadowRoots } from "../dom/shadow-roots";
import { queryAll } from "../dom/traversal";

/** The matches of the previous part of a selector, or null for the whole document. */
export type Scopes = Element[] | null;
export type Query = (scopes: Scopes) => Element[];
export type ElementPredicate = (element: Element) => boolean;

/** Follows the DOM tree and shadow hosts, as Playwright does. It ignores slots. */
export function getParentOrHost(element: Element): Element | null {
  const parent = element.parentNode;
  return parent instanceof ShadowRoot ? parent.host : element.parentElement;
}

/** Whether repeating `getNext` from `start` reaches one of `elements`. */
export function reachesAny(
  start: Element,
  getNext: (element: Element) => Element | null,
  elements: Set<Element>,
): boolean {
  let element = getNext(start);
  while (element && !elements.has(element)) element = getNext(element);
  return element !== null;
}

function queryInside(root: Element | ShadowRoot, css: string): Element[] {
  const matches = [...root.querySelectorAll(css)];
  if (!getConnectedShadowRoots().length) return matches;
  const hosts = [
    ...(root instanceof Element ? [root] : []),
    ...root.querySelectorAll("*"),
  ];
  return matches.concat(
    hosts.flatMap((host) => {
      const shadowRoot = getShadowRoot(host);
      return shadowRoot ? queryInside(shadowRoot, css) : [];
    }),
  );
}

/** Finds the descendants of `scopes` that match the native selector `css`, also in shadow roots. */
export function queryDescendants(scopes: Scopes, css: string): Element[] {
  if (!scopes) return queryAll(css);
  return [...new Set(scopes.flatMap((scope) => queryInside(scope, css)))];
}

export function createDescendantQuery(
  predicate: ElementPredicate,
  css = "*",
): Query {
  return (scopes) => queryDescendants(scopes, css).filter(predicate);
}

export function createFilterQuery(predicate: ElementPredicate): Query {
  return (scopes) => (scopes ?? queryAll("*")).filter(predicate);
}

/** A negative `index` counts from the end. */
export function createIndexQuery(index: unknown): Query {
  if (typeof index !== "number" || !Number.isInteger(index))
    throw new SyntaxError("`nth` takes a whole number");
  return (scopes) => {
    const element = scopes?.at(index);
    return element ? [element] : [];
  };
}

export function chainQueries(queries: Query[]): Query {
  return (scopes) =>
    queries.reduce<Scopes>((matches, query) => query(matches), scopes) ?? [];
}
