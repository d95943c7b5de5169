import type { Write } from "../../api";
import { Disclosure } from "../../components/Disclosure";
import { RequestDetails } from "./RequestDetails";

/** A disclosure with `requests` as the gate decoded them. Renders nothing if there are none. */
export function DecodedRequests({
  requests,
  defaultOpen,
}: {
  requests: Write[];
  defaultOpen?: boolean;
}) {
  if (requests.length === 0) return null;
  return (
    <Disclosure
      title={
        requests.length > 1
          ? `${requests.length} decoded requests`
          : "Decoded request"
      }
      defaultOpen={defaultOpen}
    >
      {requests.map((request) => (
        <RequestDetails key={request.id} request={request} />
      ))}
    </Disclosure>
  );
}
