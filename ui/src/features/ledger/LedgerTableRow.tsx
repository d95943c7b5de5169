import type { LedgerRow } from "../../api";
import { Badge } from "../../components/Badge";
import { formatDecimal } from "../../components/money";
import { getReceiptStyle } from "../../components/statusStyles";
import { TruncatedText } from "../../components/TruncatedText";
import { getHost } from "../../components/urls";
import { getFactsTitle } from "../approvals/title";

const dateFormat = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });
const timeFormat = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });

interface LedgerTableRowProps {
  row: LedgerRow;
  authorityNames: Map<string, string>;
  onOpen: () => void;
}

/** What allowed the submit with no card, or an empty string if it had one. */
function formatAuthority(
  { receipt: { card, decider } }: LedgerRow,
  names: Map<string, string>,
) {
  if (card.mandate) return names.get(`mandate:${card.mandate}`) ?? "A mandate";
  if (decider === "rule") return names.get(`rule:${card.rule}`) ?? "A rule";
  return decider === "test_site" ? "Test site" : "";
}

/** False for a denied or refused submit, and for a batch, whose payments have rows of their own. */
function mayHaveMovedMoney({ outcome }: LedgerRow) {
  return (
    outcome != null &&
    !["rejected", "nothing_sent", "settled_did_not_happen"].includes(
      outcome.state,
    )
  );
}

export function LedgerTableRow({
  row,
  authorityNames,
  onOpen,
}: LedgerTableRowProps) {
  const { receipt, outcome, money, approvers, confirmation, reference } = row;
  const { facts, raisedAt, agent, batch } = receipt.card;
  const title = batch ? (facts.action ?? facts.headline) : getFactsTitle(facts);
  const details = [
    row.countedWith && "Counted with a later card",
    row.possibleDuplicateOf && "Possible duplicate",
    reference,
    confirmation?.orderNumber,
    facts.items?.[0]?.name,
    getHost(facts.site),
  ].filter((text) => text && text !== title);
  return (
    <tr>
      <td className="ledger-date">
        <time dateTime={new Date(raisedAt).toISOString()}>
          {dateFormat.format(raisedAt)}{" "}
          <span className="muted small">{timeFormat.format(raisedAt)}</span>
        </time>
      </td>
      <td className="ledger-payee">
        <button type="button" onClick={onOpen}>
          <span className="visually-hidden">Receipt: </span>
          <TruncatedText>{title}</TruncatedText>
        </button>
        <TruncatedText className="muted small">
          {details.join(" · ")}
        </TruncatedText>
      </td>
      <td
        className="ledger-amount"
        data-is-counted={mayHaveMovedMoney(row) && !row.countedWith}
      >
        <bdi>{money ? formatDecimal(money.amount) : facts.amount}</bdi>
      </td>
      <td className="ledger-currency muted">{money?.currency}</td>
      <td className="ledger-result">
        <Badge {...getReceiptStyle(receipt, outcome)} />
      </td>
      <td className="wide-only">
        <TruncatedText>{agent ?? ""}</TruncatedText>
      </td>
      <td className="wide-only">
        <TruncatedText>{approvers.join(", ")}</TruncatedText>
        <TruncatedText className="muted small">
          {formatAuthority(row, authorityNames)}
        </TruncatedText>
      </td>
    </tr>
  );
}
