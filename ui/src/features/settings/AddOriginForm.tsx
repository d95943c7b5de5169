import { useId, type SubmitEvent } from "react";
import { useExclusiveMutation } from "../../api";
import { Button } from "../../components/Button";
import { ErrorAlert } from "../../components/ErrorAlert";
import { getFormText } from "../../components/forms";
import { addDefaultScheme } from "../../components/urls";

/** If the origin is invalid or `onAdd` rejects, the error is displayed below the field. */
export function AddOriginForm({
  listName,
  onAdd,
}: {
  listName: string;
  onAdd: (origin: string) => Promise<void>;
}) {
  const errorId = useId();
  const { mutate: submitForm, errorMessage } = useExclusiveMutation(
    async (form: HTMLFormElement) => {
      await onAdd(addDefaultScheme(getFormText(new FormData(form), "origin")));
      form.reset();
    },
  );
  const handleSubmit = (event: SubmitEvent<HTMLFormElement>) => {
    event.preventDefault();
    submitForm(event.currentTarget);
  };
  return (
    <li>
      <form className="list-item" onSubmit={handleSubmit}>
        <input
          className="grow"
          name="origin"
          aria-label={`A site for ${listName}`}
          aria-invalid={Boolean(errorMessage)}
          aria-describedby={errorMessage && errorId}
          required
          spellCheck={false}
          placeholder="https://shop.example"
        />
        <Button type="submit" aria-label={`Add to ${listName}`}>
          Add
        </Button>
      </form>
      {errorMessage && (
        <div id={errorId} className="list-item">
          <ErrorAlert message={errorMessage} />
        </div>
      )}
    </li>
  );
}
