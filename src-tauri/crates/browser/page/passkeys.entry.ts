// Declines passkey requests in a headless browser, where nobody could answer the prompt that blocks the tab's input.
// It runs in the page's main world, before the page's scripts.
import { PASSKEY_EVENT_TYPE } from "./dom/browser-prompts";

// The interface exists only in a secure context.
if ("CredentialsContainer" in globalThis) {
  const { prototype } = CredentialsContainer;
  for (const method of ["get", "create"] as const) {
    prototype[method] = new Proxy(prototype[method], {
      apply(requestCredential, container, args: [CredentialRequestOptions?]) {
        const [options] = args;
        // A conditional request opens no prompt.
        if (!options?.publicKey || options.mediation === "conditional")
          return Reflect.apply(requestCredential, container, args);
        dispatchEvent(new Event(PASSKEY_EVENT_TYPE));
        return Promise.reject(
          new DOMException("The request was cancelled.", "NotAllowedError"),
        );
      },
    }) as CredentialsContainer["get"] & CredentialsContainer["create"];
  }
}
