import { PlusIcon, Trash2Icon } from "lucide-react";
import { useState } from "react";
import { api } from "../../api";
import { Button } from "../../components/Button";
import { FormDialog } from "../../components/FormDialog";
import { IconButton } from "../../components/IconButton";
import { NewSecretDialog } from "./NewSecretDialog";
import { SettingsGroup } from "./SettingsGroup";
import type { PolicySectionProps } from "./usePolicyEditor";

type SecretDialogState =
  { kind: "create" } | { kind: "delete"; secretName: string };

export function SecretSettings({ policy, editor }: PolicySectionProps) {
  const [dialog, setDialog] = useState<SecretDialogState>();
  const closeDialog = () => {
    setDialog(undefined);
    editor.refetchPolicy();
  };
  return (
    <>
      <SettingsGroup
        title="Secrets"
        description="A plan fills one by name, on its site alone. The agent never sees the value."
        isEmpty={policy.secrets.length === 0}
        emptyText="No secrets yet."
        action={
          <Button icon={PlusIcon} onClick={() => setDialog({ kind: "create" })}>
            New secret…
          </Button>
        }
      >
        {policy.secrets.map(({ name, site: origin }) => (
          <li key={name} className="list-item">
            <bdi className="grow mono">{name}</bdi>
            <bdi className="muted">{origin}</bdi>
            <IconButton
              icon={Trash2Icon}
              label={`Forget ${name}`}
              onClick={() => setDialog({ kind: "delete", secretName: name })}
            />
          </li>
        ))}
      </SettingsGroup>
      {dialog?.kind === "delete" && (
        <FormDialog
          title={`Forget ${dialog.secretName}?`}
          submitLabel="Forget"
          onClose={closeDialog}
          onSubmit={() => api.deleteSecret(dialog.secretName)}
        >
          <p>
            Its value is removed from the system’s keychain, and plans that fill
            it will fail. This cannot be undone.
          </p>
        </FormDialog>
      )}
      {dialog?.kind === "create" && <NewSecretDialog onClose={closeDialog} />}
    </>
  );
}
