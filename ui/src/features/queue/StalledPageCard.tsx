import type { BackgroundRequestGroup, SessionView } from "../../api";
import { getHost } from "../../components/urls";
import { reviewBackgroundRequest } from "../requests/actions";
import { formatEndpoint } from "../requests/format";
import { ArmedButton } from "./ArmedButton";
import { CONTROL_ARMING_MS, useArmedAt } from "./arming";
import { CardHeading } from "./CardHeading";
import { CardLayout } from "./CardLayout";
import { STALLED_PAGE_STYLE } from "./entryStyle";

interface StalledPageCardProps {
  /** The held requests of one session to one site. It is never empty. */
  groups: BackgroundRequestGroup[];
  session: SessionView | undefined;
}

/** A page that waits for its own background requests, which are held. */
export function StalledPageCard({ groups, session }: StalledPageCardProps) {
  const armedAt = useArmedAt("", CONTROL_ARMING_MS);
  const { latest } = groups[0]!;
  const headline = `A page is waiting for ${getHost(latest.endpoint.site)}`;
  const actions = (
    <div className="row card-buttons">
      <ArmedButton
        armedAt={armedAt}
        variant="primary"
        size="large"
        onActivate={() => reviewBackgroundRequest(latest.id)}
      >
        Review the requests
      </ArmedButton>
    </div>
  );
  return (
    <CardLayout
      headline={headline}
      statusStyle={STALLED_PAGE_STYLE}
      session={session}
      actions={actions}
    >
      <CardHeading headline={headline} />
      <p>
        The page sent these requests by itself. They are held, because nothing
        shows that they only read. If they do, one decision allows them from now
        on.
      </p>
      <ul className="quoted-lines">
        {groups.map(({ latest: { id, endpoint } }) => (
          <li key={id}>
            <bdi className="mono">{formatEndpoint(endpoint)}</bdi>
          </li>
        ))}
      </ul>
    </CardLayout>
  );
}
