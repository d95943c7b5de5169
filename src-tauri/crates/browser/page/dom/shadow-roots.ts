// The registry of shadow roots, including closed ones.

const MAX_HOST_CANDIDATES = 300;

const rootsByHost = new WeakMap<Element, ShadowRoot>();
const rootRefs = new Set<WeakRef<ShadowRoot>>();
const listeners = new Set<(root: ShadowRoot) => void>();

/** Calls `listener` for each shadow root that is registered from now on. */
export function addShadowRootListener(
  listener: (root: ShadowRoot) => void,
): void {
  listeners.add(listener);
}

export function registerShadowRoot(root: Node): void {
  if (!(root instanceof ShadowRoot) || rootsByHost.has(root.host)) return;
  rootsByHost.set(root.host, root);
  rootRefs.add(new WeakRef(root));
  for (const listener of listeners) listener(root);
}

export function getRegisteredShadowRoot(host: Element): ShadowRoot | undefined {
  return rootsByHost.get(host);
}

export function getShadowRoot(host: Element): ShadowRoot | undefined {
  // A declarative shadow root does not pass through `attachShadow`, so it may be unregistered.
  if (host.shadowRoot) registerShadowRoot(host.shadowRoot);
  return rootsByHost.get(host);
}

export function getAllShadowRoots(): ShadowRoot[] {
  const roots: ShadowRoot[] = [];
  for (const rootRef of rootRefs) {
    const root = rootRef.deref();
    if (root) roots.push(root);
    else rootRefs.delete(rootRef);
  }
  return roots;
}

export function getConnectedShadowRoots(): ShadowRoot[] {
  return getAllShadowRoots().filter((root) => root.isConnected);
}

/** Returns the document and its connected shadow roots. */
export function getAllRoots(): (Document | ShadowRoot)[] {
  return [document, ...getConnectedShadowRoots()];
}

/** Finds elements that may host an unregistered closed root: custom or empty elements that have a height. */
export function listEmptyHosts(): Element[] {
  const elements = document.querySelectorAll(
    ":not(:defined), :is(div, span, section, article):empty",
  );
  return [...elements]
    .filter(
      (element) =>
        !getShadowRoot(element) && element.getBoundingClientRect().height > 0,
    )
    .slice(0, MAX_HOST_CANDIDATES);
}
