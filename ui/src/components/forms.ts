/** The value of the text field `name`, or an empty string if the form has no such field. */
export function getFormText(formData: FormData, name: string) {
  const value = formData.get(name);
  return typeof value === "string" ? value : "";
}
