import { CopyIcon } from "lucide-react";
import { useState } from "react";
import { useAppInfoQuery, type AppInfo } from "../../api";
import { Button } from "../../components/Button";
import { QueryBoundary } from "../../components/QueryBoundary";
import { runWithErrorToast, showToast } from "../toast/store";
import { listConnectionSnippets } from "./connectionSnippets";
import "./welcome.css";

async function copyToClipboard(text: string) {
  await navigator.clipboard.writeText(text);
  showToast("Copied.");
}

export function ConnectAgentPanel() {
  const appInfoQuery = useAppInfoQuery();
  const [selectedIndex, setSelectedIndex] = useState(0);
  const renderSnippets = (appInfo: AppInfo) => {
    const snippets = listConnectionSnippets(appInfo);
    const { instructions, text } = snippets[selectedIndex]!;
    return (
      <>
        <div className="row wrap segmented">
          {snippets.map(({ clientName }, index) => (
            <Button
              key={clientName}
              variant="ghost"
              aria-pressed={index === selectedIndex}
              onClick={() => setSelectedIndex(index)}
            >
              {clientName}
            </Button>
          ))}
        </div>
        <pre>{text}</pre>
        <div className="row">
          <bdi className="muted grow">{instructions}</bdi>
          <Button
            icon={CopyIcon}
            onClick={() => void runWithErrorToast(() => copyToClipboard(text))}
          >
            Copy
          </Button>
        </div>
      </>
    );
  };
  return (
    <div className="panel stack welcome-panel">
      <h2>Connect an agent</h2>
      <QueryBoundary query={appInfoQuery}>{renderSnippets}</QueryBoundary>
    </div>
  );
}
