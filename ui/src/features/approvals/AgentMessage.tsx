import { MessageSquareQuoteIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Alert } from "../../components/Alert";

/** Text from the agent, labelled as unverified. */
export function AgentMessage({ children }: { children: ReactNode }) {
  return (
    <Alert tone="neutral" icon={MessageSquareQuoteIcon}>
      <span className="muted small">The agent’s words, not checked</span>
      <br />
      <q>
        <bdi>{children}</bdi>
      </q>
    </Alert>
  );
}
