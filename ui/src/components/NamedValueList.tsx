import type { NamedValue } from "../api";
import { DescriptionList } from "./DescriptionList";

/** Form fields or request parameters. An empty value is displayed as "empty". */
export function NamedValueList({ values }: { values: NamedValue[] }) {
  const items = values.map(({ name, value }) => ({
    term: name,
    value: value || <span className="muted">empty</span>,
  }));
  return (
    <div className="named-values">
      <DescriptionList items={items} />
    </div>
  );
}
