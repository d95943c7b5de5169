import type { SessionView, TabId } from "../../api";
import { TruncatedText } from "../../components/TruncatedText";
import { getHost } from "../../components/urls";
import { setPinnedTarget } from "../navigation/store";

export function TabStrip({
  session,
  currentTabId,
}: {
  session: SessionView;
  currentTabId: TabId | undefined;
}) {
  return (
    <div className="tab-strip row grow">
      {session.tabs.map((tab, index) => (
        <button
          key={tab.id}
          type="button"
          className="tab small"
          aria-current={tab.id === currentTabId}
          onClick={() => setPinnedTarget({ session: session.id, tab: tab.id })}
        >
          <span className="visually-hidden">Tab {index + 1}: </span>
          <TruncatedText>{tab.title || getHost(tab.url)}</TruncatedText>
        </button>
      ))}
    </div>
  );
}
