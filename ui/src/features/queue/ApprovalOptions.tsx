import type { Endpoint, RuleEffect } from "../../api";
import { FormField } from "../../components/FormField";
import { RuleEffectOptions } from "../approvals/RuleEffectOptions";
import { formatEndpoint } from "../requests/format";

export interface DecisionOptions {
  reason: string;
  /** The effect of the rule to create with the decision, or `null` for no rule. */
  ruleEffect: RuleEffect | null;
}

interface ApprovalOptionsProps {
  /** The endpoints that a rule would cover. The rule field is hidden if there are none. */
  ruleEndpoints: Endpoint[];
  value: DecisionOptions;
  onChange: (value: DecisionOptions) => void;
}

export function ApprovalOptions({
  ruleEndpoints,
  value,
  onChange,
}: ApprovalOptionsProps) {
  const ruleScope = ruleEndpoints
    .map((endpoint) => `${formatEndpoint(endpoint)} on ${endpoint.site}`)
    .join(", ");
  return (
    <div className="stack approval-options">
      <FormField label="Reason for the agent">
        <input
          value={value.reason}
          maxLength={500}
          placeholder="Optional"
          onChange={(event) =>
            onChange({ ...value, reason: event.target.value })
          }
        />
      </FormField>
      {ruleEndpoints.length > 0 && (
        <FormField label="From now on" hint={`For ${ruleScope}`}>
          <select
            value={value.ruleEffect ?? ""}
            onChange={(event) =>
              onChange({
                ...value,
                ruleEffect: (event.target.value || null) as RuleEffect | null,
              })
            }
          >
            <option value="">Make no rule</option>
            <RuleEffectOptions />
          </select>
        </FormField>
      )}
    </div>
  );
}
