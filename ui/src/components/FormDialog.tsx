import type { ReactNode, SubmitEvent } from "react";
import { useExclusiveMutation } from "../api";
import { Button } from "./Button";
import { Dialog, type DialogProps } from "./Dialog";
import { ErrorAlert } from "./ErrorAlert";

interface FormDialogProps extends DialogProps {
  submitLabel: string;
  secondaryAction?: ReactNode;
  onSubmit: (formData: FormData) => Promise<unknown>;
}

/** Closes when `onSubmit` resolves. Stays open and shows the error when it rejects. */
export function FormDialog({
  submitLabel,
  secondaryAction,
  onSubmit,
  onClose,
  children,
  ...dialogProps
}: FormDialogProps) {
  const submission = useExclusiveMutation(async (formData: FormData) => {
    await onSubmit(formData);
    onClose();
  });
  const handleSubmit = (event: SubmitEvent<HTMLFormElement>) => {
    event.preventDefault();
    submission.mutate(new FormData(event.currentTarget));
  };
  return (
    <Dialog {...dialogProps} onClose={onClose}>
      <form className="stack" onSubmit={handleSubmit}>
        {children}
        <ErrorAlert message={submission.errorMessage} />
        <div className="row">
          <span className="grow">{secondaryAction}</span>
          <Button onClick={onClose}>Cancel</Button>
          <Button
            variant="primary"
            type="submit"
            disabled={submission.isPending}
          >
            {submitLabel}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
