import { api, useProfilesQuery } from "../../api";
import { FormDialog } from "../../components/FormDialog";
import { FormField } from "../../components/FormField";
import { getFormText } from "../../components/forms";
import { addDefaultScheme } from "../../components/urls";
import { showInLiveView } from "../navigation/store";

async function openSession(formData: FormData) {
  const url = addDefaultScheme(getFormText(formData, "address"));
  const profileName = getFormText(formData, "profile").trim() || null;
  showInLiveView(await api.openSession(url, profileName));
}

export function OpenSessionDialog({
  defaultProfileName = "",
  onClose,
}: {
  defaultProfileName?: string;
  onClose: () => void;
}) {
  const { data: profileNames = [] } = useProfilesQuery();
  return (
    <FormDialog
      title="Open a session"
      submitLabel="Open"
      onClose={onClose}
      onSubmit={openSession}
    >
      <FormField label="Address">
        <input
          name="address"
          required
          spellCheck={false}
          placeholder="https://shop.example"
        />
      </FormField>
      <FormField
        label="Profile"
        hint="A profile keeps its logins, and agents can ask for it by name. A new name makes a new one."
      >
        <input
          name="profile"
          list="profiles"
          defaultValue={defaultProfileName}
          spellCheck={false}
          placeholder="None: keep nothing"
        />
      </FormField>
      <datalist id="profiles">
        {profileNames.map((name) => (
          <option key={name}>{name}</option>
        ))}
      </datalist>
    </FormDialog>
  );
}
