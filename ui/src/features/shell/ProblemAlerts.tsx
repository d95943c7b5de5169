import { XIcon } from "lucide-react";
import { useState } from "react";
import { Alert } from "../../components/Alert";
import { IconButton } from "../../components/IconButton";

/** A dismissed problem is shown again if it leaves `problems` and later returns. */
export function ProblemAlerts({ problems }: { problems: string[] }) {
  const [dismissedProblems, setDismissedProblems] = useState<string[]>([]);
  const ongoingDismissedProblems = dismissedProblems.filter((problem) =>
    problems.includes(problem),
  );
  if (ongoingDismissedProblems.length < dismissedProblems.length)
    setDismissedProblems(ongoingDismissedProblems);

  const visibleProblems = problems.filter(
    (problem) => !dismissedProblems.includes(problem),
  );
  if (visibleProblems.length === 0) return null;
  const dismissProblem = (problem: string) =>
    setDismissedProblems([...dismissedProblems, problem]);
  return (
    <div className="problems stack tight" role="alert">
      {visibleProblems.map((problem) => (
        <Alert
          key={problem}
          tone="danger"
          action={
            <IconButton
              icon={XIcon}
              label="Dismiss"
              onClick={() => dismissProblem(problem)}
            />
          }
        >
          {problem}
        </Alert>
      ))}
    </div>
  );
}
