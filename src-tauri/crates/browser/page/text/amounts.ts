const AMOUNT =
  /\p{Sc}\s?\d|\d\s?\p{Sc}|\d[.,]\d\d(?![\d.:])|\b(?:[A-Z]{3}|R[sp]\.?) ?\d|\d ?(?:[A-Z]{3}|kr|sats|zł|Kč|Ft)\b|\d ?[円元원]/u;

/** True if `text` may contain an amount of money. This only selects text: the `money` crate parses amounts. */
export function containsAmount(text: string): boolean {
  return AMOUNT.test(text);
}
