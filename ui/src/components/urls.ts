/** The host and port of an HTTP or HTTPS URL. Any other URL is returned unchanged. */
export function getHost(url: string) {
  return /^https?:\/\/([^/?#]+)/.exec(url)?.[1] ?? url;
}

/** Prefixes an `address` that has no scheme with `http://` for a loopback host, and otherwise with `https://`. */
export function addDefaultScheme(address: string) {
  const trimmedAddress = address.trim();
  if (trimmedAddress.includes("://")) return trimmedAddress;
  const isLoopback = /^(localhost|127\.|\[::1\])/.test(trimmedAddress);
  return `${isLoopback ? "http" : "https"}://${trimmedAddress}`;
}
