import type { Write } from "../../api";
import { NamedValueList } from "../../components/NamedValueList";
import "./requests.css";

/** The method, URL and decoded parameters of `request`. */
export function RequestDetails({ request }: { request: Write }) {
  return (
    <div className="request-details stack tight small">
      <bdi className="mono" dir="ltr">
        <strong>{request.endpoint.method}</strong> {request.url}
      </bdi>
      {request.values.length > 0 ? (
        <NamedValueList values={request.values} />
      ) : (
        <span className="muted">It carries no values.</span>
      )}
      {request.incomplete && (
        <span className="tone-color" data-tone="warning">
          Part of the body could not be read and is not shown.
        </span>
      )}
    </div>
  );
}
