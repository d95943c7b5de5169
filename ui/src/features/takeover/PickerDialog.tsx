import type { OperatorInput, Picker } from "../../api";
import { Dialog } from "../../components/Dialog";
import { FormDialog } from "../../components/FormDialog";
import { FormField } from "../../components/FormField";
import { getFormText } from "../../components/forms";
import { PickerOptionList } from "./PickerOptionList";

interface PickerDialogProps {
  picker: Picker;
  onInput: (input: OperatorInput) => void;
  onClose: () => void;
}

/** Keyed by input type. A web view shows a text field for a type that it has no picker for, so each has an example value. */
const INPUT_TYPE_HINTS: Record<string, { noun: string; example: string }> = {
  date: { noun: "date", example: "2030-12-31" },
  "datetime-local": { noun: "date and time", example: "2030-12-31T23:59" },
  month: { noun: "month", example: "2030-12" },
  week: { noun: "week", example: "2030-W52" },
  time: { noun: "time", example: "23:59" },
  color: { noun: "colour", example: "#336699" },
};

/** Replaces the browser's native select lists and value pickers, which a screencast does not include. */
export function PickerDialog({ picker, onInput, onClose }: PickerDialogProps) {
  if (picker.kind === "list") {
    const selectOption = (index: number) => {
      onInput({ kind: "choose", index });
      onClose();
    };
    return (
      <Dialog title="Choose from the page’s list" onClose={onClose}>
        <PickerOptionList options={picker.choices} onSelect={selectOption} />
      </Dialog>
    );
  }

  const { type, value, min, max, step } = picker;
  const { noun, example } = INPUT_TYPE_HINTS[type] ?? {
    noun: "value",
    example: "",
  };
  const rangeHint = [min && `From ${min}`, max && `Up to ${max}`]
    .filter(Boolean)
    .join(" · ");
  const submitValue = async (formData: FormData) =>
    onInput({ kind: "set", value: getFormText(formData, "value") });
  return (
    <FormDialog
      title={`Choose a ${noun} for the page`}
      submitLabel="Set"
      onClose={onClose}
      onSubmit={submitValue}
    >
      <FormField label={`The ${noun}`} hint={rangeHint}>
        <input
          name="value"
          type={type}
          defaultValue={value}
          min={min}
          max={max}
          step={step}
          placeholder={example}
        />
      </FormField>
    </FormDialog>
  );
}
