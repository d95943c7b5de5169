import { api, type ApprovalDetails } from "../../api";
import { FormDialog } from "../../components/FormDialog";
import { FormField } from "../../components/FormField";
import { getFormText } from "../../components/forms";
import { addDefaultScheme } from "../../components/urls";
import { showToast } from "../toast/store";
import { DAY_MS, DURATION_OPTIONS } from "./format";
import "./mandates.css";

const DEFAULT_LIFETIME_MS = 30 * DAY_MS;
const DURATION_OPTION_ELEMENTS = DURATION_OPTIONS.map(
  ({ label, durationMs }) => (
    <option key={label} value={durationMs}>
      {label}
    </option>
  ),
);
const DECIMAL_INPUT_PROPS = {
  required: true,
  inputMode: "decimal",
  pattern: String.raw`\d+(\.\d+)?`,
  title: "A number with no grouping, such as 1200.50",
} as const;

async function createLimit(formData: FormData) {
  const getText = (name: string) => getFormText(formData, name).trim();
  const getOptionalNumber = (name: string) =>
    getText(name) ? Number(getText(name)) : null;
  const { status } = await api.createMandate({
    site: addDefaultScheme(getText("site")),
    payees: getText("payees")
      .split("\n")
      .map((payee) => payee.trim())
      .filter(Boolean),
    currency: getText("currency").toUpperCase(),
    maxAmount: getText("maxAmount"),
    totalAmount: getText("totalAmount"),
    maxCount: getOptionalNumber("maxCount"),
    periodMs: getOptionalNumber("periodMs"),
    expiresAt: Date.now() + Number(getText("lifetimeMs")),
  });
  showToast(
    status === "awaiting_second_approval"
      ? "The limit is saved, and needs a second approver."
      : "The limit applies to payments from now on.",
  );
}

interface SpendingLimitDialogProps {
  /** The card whose site, payee and amount fill the form. */
  facts?: ApprovalDetails;
  onClose: () => void;
}

export function SpendingLimitDialog({
  facts,
  onClose,
}: SpendingLimitDialogProps) {
  return (
    <FormDialog
      title="New spending limit"
      submitLabel="Create the limit"
      onClose={onClose}
      onSubmit={createLimit}
    >
      <p className="muted">
        A payment within every limit here is sent with no card.
        {facts && " This card still needs your decision."}
      </p>
      <FormField label="Site">
        <input
          name="site"
          required
          spellCheck={false}
          placeholder="https://bank.example"
          defaultValue={facts?.site}
        />
      </FormField>
      <FormField
        label="Payees"
        hint="One name or account number a line. If a payment states both, list both."
      >
        <textarea
          name="payees"
          required
          rows={2}
          spellCheck={false}
          defaultValue={facts?.payee ?? ""}
        />
      </FormField>
      <div className="limit-fields">
        <FormField label="Currency">
          <input
            name="currency"
            required
            pattern="[A-Za-z]{3}"
            title="A three-letter code, such as EUR"
            placeholder="EUR"
            defaultValue={facts?.money?.currency ?? ""}
          />
        </FormField>
        <FormField label="Each payment">
          <input
            name="maxAmount"
            placeholder="At most"
            defaultValue={facts?.money?.amount}
            {...DECIMAL_INPUT_PROPS}
          />
        </FormField>
        <FormField label="In total">
          <input
            name="totalAmount"
            placeholder="At most"
            {...DECIMAL_INPUT_PROPS}
          />
        </FormField>
        <FormField label="Payment count">
          <input name="maxCount" type="number" min={1} placeholder="Any" />
        </FormField>
        <FormField label="Total and count per">
          <select name="periodMs">
            <option value="">Whole limit</option>
            {DURATION_OPTION_ELEMENTS}
          </select>
        </FormField>
        <FormField label="Expires after">
          <select name="lifetimeMs" defaultValue={DEFAULT_LIFETIME_MS}>
            {DURATION_OPTION_ELEMENTS}
          </select>
        </FormField>
      </div>
    </FormDialog>
  );
}
