import type { WriteRecord } from "../../api";
import { RequestLogEntry } from "./RequestLogEntry";

export function RequestLog({ records }: { records: WriteRecord[] }) {
  return (
    <ul className="stack">
      {records.map((record) => (
        <RequestLogEntry key={record.write.id} record={record} />
      ))}
    </ul>
  );
}
