import type { ElementSnapshot } from "../../api";

export function formatElementName({
  ref,
  fingerprint: { role, name },
}: ElementSnapshot) {
  return [ref, role, name && `“${name}”`].filter(Boolean).join(" ");
}

export function formatElementContext({ fingerprint }: ElementSnapshot) {
  return fingerprint.context.replaceAll("\n", " · ");
}

/** The fields of an element's fingerprint, as items for a `DescriptionList`. */
export function listFingerprintFields(element: ElementSnapshot) {
  const { role, name, position, destination } = element.fingerprint;
  const { x, y, width, height } = position;
  return [
    { term: "Role", value: role },
    { term: "Name", value: name },
    {
      term: "Position",
      value: `${Math.round(x)}, ${Math.round(y)} · ${Math.round(width)} × ${Math.round(height)}`,
    },
    { term: "Leads to", value: destination },
    { term: "Context", value: formatElementContext(element) },
  ];
}
