import type { ReactNode } from "react";

export interface DescriptionItem {
  term: string;
  value: ReactNode;
}

/** A longer term is placed on its own line. */
const MAX_INLINE_TERM_LENGTH = 32;

/** Omits every item whose `value` is falsy. */
export function DescriptionList({ items }: { items: DescriptionItem[] }) {
  return (
    <dl className="description-list">
      {items.map(({ term, value }, index) =>
        value ? (
          <div
            key={index}
            data-long-term={term.length > MAX_INLINE_TERM_LENGTH}
          >
            <dt>
              <bdi>{term}</bdi>
            </dt>
            <dd>
              <bdi>{value}</bdi>
            </dd>
          </div>
        ) : null,
      )}
    </dl>
  );
}
