import { api, type Outcome, type Settled } from "../../api";
import { FormDialog } from "../../components/FormDialog";
import { FormField } from "../../components/FormField";
import { getFormText } from "../../components/forms";

export function SettleOutcomeDialog({
  outcome,
  onClose,
}: {
  outcome: Outcome;
  onClose: () => void;
}) {
  const settleOutcome = (formData: FormData) =>
    api.settleOutcome(outcome.id, {
      result: getFormText(formData, "result") as Settled,
      note: getFormText(formData, "note"),
    });
  return (
    <FormDialog
      title="Settle this outcome"
      submitLabel="Record"
      onClose={onClose}
      onSubmit={settleOutcome}
    >
      <strong>
        <bdi>{outcome.facts.headline}</bdi>
      </strong>
      <p className="muted">
        This is recorded as your word, not as verified, and lets agents submit
        to the site again.
      </p>
      <fieldset className="stack tight">
        <legend className="visually-hidden">What you found</legend>
        <label className="row">
          <input type="radio" name="result" value="happened" required />
          It happened
        </label>
        <label className="row">
          <input type="radio" name="result" value="did_not_happen" required />
          It did not happen
        </label>
      </fieldset>
      <FormField label="How you know">
        <textarea
          name="note"
          rows={3}
          required
          maxLength={2000}
          placeholder="It is on today’s statement"
        />
      </FormField>
    </FormDialog>
  );
}
