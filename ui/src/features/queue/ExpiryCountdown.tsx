import { formatCountdown } from "../../components/format";
import { useCurrentTime } from "../../components/useCurrentTime";

export function ExpiryCountdown({ expiresAt }: { expiresAt: number }) {
  const remainingMs = expiresAt - useCurrentTime();
  return (
    <time title="With no decision by then, it is refused">
      {formatCountdown(remainingMs)} left
    </time>
  );
}
