import type { LedgerTotal } from "../../api";
import { formatMoney } from "../../components/money";

export function LedgerTotals({ totals }: { totals: LedgerTotal[] }) {
  if (totals.length === 0) return null;
  return (
    <ul className="ledger-totals" aria-label="Totals">
      {totals.map(
        ({
          currency,
          confirmedAmount,
          unconfirmedAmount,
          possibleDuplicateAmount,
        }) => (
          <li key={currency} className="panel">
            <span className="label">
              Confirmed, {currency ?? "currency not known"}
            </span>
            <strong>
              {formatMoney({ amount: confirmedAmount, currency })}
            </strong>
            {Number(unconfirmedAmount) > 0 && (
              <span className="small tone-color" data-tone="unknown">
                and {formatMoney({ amount: unconfirmedAmount, currency })} not
                confirmed
              </span>
            )}
            {possibleDuplicateAmount && (
              <span className="small tone-color" data-tone="unknown">
                {formatMoney({ amount: possibleDuplicateAmount, currency })} may
                be counted twice
              </span>
            )}
          </li>
        ),
      )}
    </ul>
  );
}
