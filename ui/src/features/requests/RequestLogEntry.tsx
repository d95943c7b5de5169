import type { WriteRecord } from "../../api";
import { Badge } from "../../components/Badge";
import { DescriptionList } from "../../components/DescriptionList";
import { Disclosure } from "../../components/Disclosure";
import { REQUEST_STYLES } from "../../components/statusStyles";
import { Timestamp } from "../../components/Timestamp";
import { formatEndpoint, formatResponse } from "./format";
import { RequestDetails } from "./RequestDetails";

export function RequestLogEntry({ record }: { record: WriteRecord }) {
  const { write: request, answer: response, fate: disposition } = record;
  const wasSent = disposition === "passed" || disposition === "approved";
  const responseExcerpt = response?.kind === "lost" ? null : response?.excerpt;
  return (
    <li className="stack tight">
      <div className="row">
        <Badge {...REQUEST_STYLES[disposition]} />
        <bdi className="mono grow">{formatEndpoint(request.endpoint)}</bdi>
        <Timestamp value={record.at} />
      </div>
      <DescriptionList
        items={[
          { term: "Verdict", value: record.reason },
          { term: "Response", value: wasSent && formatResponse(response) },
        ]}
      />
      <Disclosure title="Decoded request">
        <RequestDetails request={request} />
        {responseExcerpt && <pre>{responseExcerpt}</pre>}
      </Disclosure>
    </li>
  );
}
