import type { SessionView } from "../../api";
import { HANDOFF_STYLE } from "../../components/statusStyles";
import { getHost } from "../../components/urls";
import { AgentMessage } from "../approvals/AgentMessage";
import { sendSessionCommand, takeOverSession } from "../sessions/actions";
import { getSelectedTab } from "../sessions/selectors";
import { ArmedButton } from "./ArmedButton";
import { CONTROL_ARMING_MS, useArmedAt } from "./arming";
import { CardHeading } from "./CardHeading";
import { CardLayout } from "./CardLayout";

/** An agent's request that the operator take over `session`. */
export function HandoffCard({ session }: { session: SessionView }) {
  const armedAt = useArmedAt("", CONTROL_ARMING_MS);
  const url = getSelectedTab(session)?.url;
  const hostSuffix = url?.startsWith("http") ? ` on ${getHost(url)}` : "";
  const headline = `The agent asks you to take over${hostSuffix}`;
  const actions = (
    <div className="row card-buttons">
      <ArmedButton
        armedAt={armedAt}
        size="large"
        onActivate={() => sendSessionCommand(session.id, "stop")}
      >
        Stop the run
      </ArmedButton>
      <ArmedButton
        armedAt={armedAt}
        variant="primary"
        size="large"
        onActivate={() => takeOverSession({ session: session.id })}
      >
        Take over
      </ArmedButton>
    </div>
  );
  return (
    <CardLayout
      headline={headline}
      statusStyle={HANDOFF_STYLE}
      session={session}
      actions={actions}
    >
      <CardHeading headline={headline} />
      <AgentMessage>{session.handoff}</AgentMessage>
    </CardLayout>
  );
}
