import { api } from "../../api";
import { FormDialog } from "../../components/FormDialog";
import { FormField } from "../../components/FormField";
import { getFormText } from "../../components/forms";
import { addDefaultScheme } from "../../components/urls";

function storeSecret(formData: FormData) {
  const name = getFormText(formData, "name").trim();
  const origin = addDefaultScheme(getFormText(formData, "origin"));
  const value = getFormText(formData, "value") || null;
  return api.storeSecret(name, origin, value);
}

export function NewSecretDialog({ onClose }: { onClose: () => void }) {
  return (
    <FormDialog
      title="New secret"
      submitLabel="Save"
      onClose={onClose}
      onSubmit={storeSecret}
    >
      <FormField label="Name">
        <input
          name="name"
          required
          spellCheck={false}
          placeholder="bank_password"
        />
      </FormField>
      <FormField label="Site">
        <input
          name="origin"
          required
          spellCheck={false}
          placeholder="https://bank.example"
        />
      </FormField>
      <FormField
        label="Value"
        hint="It goes to the system’s keychain. Leave it empty to read it from the variable HOLDPOINT_SECRET_NAME."
      >
        <input name="value" type="password" autoComplete="off" />
      </FormField>
    </FormDialog>
  );
}
