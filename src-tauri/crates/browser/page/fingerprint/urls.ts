// URL comparisons that ignore insignificant differences.
import { wasRecentlyEntered } from "../forms/agent-edits";
import TRACKING_PREFIXES from "../tracking-parameters.json";

/** Analytics scripts add these parameters to a link when it is pressed, and remove them from the page's URL. */
function isTrackingParameter(name: string): boolean {
  return TRACKING_PREFIXES.some((prefix) => name.startsWith(prefix));
}

function removeTrackingParameters(destination: string | null): string | null {
  const url = URL.parse(destination ?? "");
  if (!url) return destination;
  const parameters = [...url.searchParams].filter(
    ([name]) => !isTrackingParameter(name),
  );
  url.search = new URLSearchParams(parameters).toString();
  return url.href;
}

export function isSameDestination(
  before: string | null,
  after: string | null,
): boolean {
  return (
    before === after ||
    removeTrackingParameters(before) === removeTrackingParameters(after)
  );
}

/** True if the fragment of `url` is empty or names an element, as opposed to a client-side route. */
function hasAnchorFragment({ hash }: URL): boolean {
  return hash.length < 2 || !!document.getElementById(hash.slice(1));
}

/** Compares two URLs of this document. Ignores anchors, tracking parameters, and parameters that echo the agent's input. */
export function isSamePageUrl(before: string, after: string): boolean {
  if (before === after) return true;
  const beforeUrl = new URL(before);
  const afterUrl = new URL(after);
  if (beforeUrl.pathname !== afterUrl.pathname) return false;
  if (
    beforeUrl.hash !== afterUrl.hash &&
    !(hasAnchorFragment(beforeUrl) && hasAnchorFragment(afterUrl))
  )
    return false;
  return [
    ...beforeUrl.searchParams.keys(),
    ...afterUrl.searchParams.keys(),
  ].every((name) => {
    const value = afterUrl.searchParams.get(name);
    return (
      isTrackingParameter(name) ||
      beforeUrl.searchParams.get(name) === value ||
      wasRecentlyEntered(value ?? "")
    );
  });
}
