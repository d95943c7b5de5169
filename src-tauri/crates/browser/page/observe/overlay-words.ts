// Ranks the controls that dismiss an overlay by their names.
import { normalizeText } from "../text/normalize";
import WORDS from "./overlay-words.json";

function compileExactPattern(alternatives: string[]): RegExp {
  return new RegExp(`^(?:${alternatives.join("|")})[.!]?$`, "iu");
}

const CLOSE_NAME = compileExactPattern(WORDS.close);
const ACCEPT_NAME = compileExactPattern(WORDS.accept);
const REJECT_PHRASE = new RegExp(WORDS.reject.join("|"), "iu");
const CONSENT_PHRASE = new RegExp(WORDS.consent.join("|"), "iu");

/** In order of preference. */
export const DISMISS_KINDS = ["reject", "close", "decline", "accept"] as const;
export type DismissKind = (typeof DISMISS_KINDS)[number];

interface ControlFeatures {
  name: string;
  /** The control's classes and id. */
  identifiers: string;
  isInConsentNotice: boolean;
  /** The overlay has exactly one control that is not a link. */
  hasSingleButton: boolean;
}

export function isConsentText(text: string): boolean {
  return CONSENT_PHRASE.test(text);
}

/** Returns null if the control does not dismiss its overlay. Outside a consent notice, rejecting or accepting may be a decision. */
export function classifyDismissControl(
  features: ControlFeatures,
): DismissKind | null {
  const name = normalizeText(features.name.replace(/^[×✕]\s+|\s+[×✕]$/, ""));
  if (features.isInConsentNotice && REJECT_PHRASE.test(name)) return "reject";
  const isCloseIcon =
    /close|dismiss/i.test(features.identifiers) && !/\p{L}{2}/u.test(name);
  if (CLOSE_NAME.test(name) || isCloseIcon) return "close";
  if (/^no,? (thanks|i )/i.test(name)) return "decline";
  if (
    ACCEPT_NAME.test(name) &&
    (features.isInConsentNotice || features.hasSingleButton)
  )
    return "accept";
  return null;
}
