// Prevents and reports the browser's own prompts. One blocks all input to its tab, and CDP can neither see nor close it.
import { BROWSER_SCHEMES } from "../bindings";

export const PASSKEY_EVENT_TYPE = "holdpoint-passkey";

/** In a policy, `*` matches only network schemes and the document's own. */
const FRAME_SOURCES = "* blob: data: filesystem: chrome-extension:";
const FRAME_POLICY = `frame-src ${FRAME_SOURCES}; object-src ${FRAME_SOURCES}`;

/** CDP bindings that exist only in this isolated world. */
declare function holdpointReportExternalLink(url: string): void;
declare function holdpointReportPasskeyRequest(payload: ""): void;

/** `passkeys.entry.ts` dispatches the event. */
export function reportPasskeyRequests(): void {
  addEventListener(PASSKEY_EVENT_TYPE, () => holdpointReportPasskeyRequest(""));
}

function cancelIfExternal(event: Event, url: string): void {
  const isExternal = !BROWSER_SCHEMES.some((scheme) =>
    url.startsWith(`${scheme}:`),
  );
  if (!isExternal || !event.cancelable || event.defaultPrevented) return;
  event.preventDefault();
  holdpointReportExternalLink(url);
}

/** Cancels each navigation to a URL that only another application can open. */
export function cancelExternalNavigations(): void {
  navigation.addEventListener("navigate", (event) =>
    cancelIfExternal(event, event.destination.url),
  );
  // A link that targets another window fires no `navigate` event there.
  addEventListener("click", (event) => {
    const link = event
      .composedPath()
      .find((target) => target instanceof HTMLAnchorElement);
    if (link && URL.canParse(link.href)) cancelIfExternal(event, link.href);
  });
}

/** Blocks such URLs in this document's frames, whose first navigation fires no `navigate` event. */
export function blockExternalFrames(): void {
  // A policy applies once its element is connected inside a head, and outlasts the element.
  const head = document.createElement("head");
  const meta = head.appendChild(document.createElement("meta"));
  meta.setAttribute("http-equiv", "Content-Security-Policy");
  meta.setAttribute("content", FRAME_POLICY);
  (document.documentElement ?? document).appendChild(head).remove();
  // A page could send the violation to its error tracker.
  addEventListener(
    "securitypolicyviolation",
    (event) => {
      if (event.originalPolicy === FRAME_POLICY)
        event.stopImmediatePropagation();
    },
    true,
  );
}
