import { memoize, memoizeValue } from "./cache";

/** Cached because each of these properties is a call into the browser. */
export const getDocumentLocation = memoizeValue(() => ({
  href: location.href,
  origin: location.origin,
  baseUri: document.baseURI,
}));

/** Returns the `href` of `element`, resolved against the document's base URI. */
export const getLinkUrl = memoize((element: Element): URL | null =>
  URL.parse(element.getAttribute("href") ?? "", getDocumentLocation().baseUri),
);
