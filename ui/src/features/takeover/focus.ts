// Moves the focus between the address bar and the page during a take-over.

export function focusAddressBar() {
  document.querySelector<HTMLElement>(".address-bar > input")?.focus();
}

export function focusPageInput() {
  document.querySelector<HTMLElement>(".input-overlay > textarea")?.focus();
}
