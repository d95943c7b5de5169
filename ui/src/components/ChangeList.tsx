import { ArrowRightIcon } from "lucide-react";
import type { Change } from "../api";
import { DescriptionList } from "./DescriptionList";
import { capitalizeText } from "./format";

/** The old and new value of each changed field. */
export function ChangeList({ changes }: { changes: Change[] }) {
  const items = changes.map(({ field, before, after }) => ({
    term: capitalizeText(field),
    value: (
      <span className="value-change">
        <del>
          <bdi>{before || "nothing"}</bdi>
        </del>
        <ArrowRightIcon role="img" aria-label="became" />
        <ins>
          <bdi>{after || "nothing"}</bdi>
        </ins>
      </span>
    ),
  }));
  return <DescriptionList items={items} />;
}
