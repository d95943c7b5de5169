//! The state that the browser driver reads from a page.

use crate::{Millis, ScreenshotId};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use specta::Type;

/// A rectangle in CSS pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Type)]
pub struct Rect {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Type)]
#[serde(rename_all = "camelCase")]
pub struct Observation {
    pub url: String,
    pub title: String,
    /// An indented outline, with one node per line.
    pub snapshot: String,
    /// Set if `snapshot` is truncated. Pass it as `offset` to get the rest.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub next_offset: Option<u32>,
    /// The page cannot be read now, so `snapshot` is the cached one.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[serde(rename = "remembered")]
    pub is_cached: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dialog: Option<Dialog>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Type)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct ObserveOptions {
    /// Limits the snapshot to this element.
    pub within: Option<crate::Target>,
    pub offset: Option<u32>,
    /// Adds the most robust selector beside each ref.
    pub selectors: bool,
}

/// The properties that identify an observed element.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Type)]
#[serde(rename_all = "camelCase")]
pub struct Fingerprint {
    pub role: String,
    pub name: String,
    /// Its bounds, independent of the scroll position.
    pub position: Rect,
    /// The URL of its frame.
    pub frame: String,
    /// The target URL of its link or form.
    pub destination: Option<String>,
    /// The text of its row, card or form.
    pub context: String,
}

/// An element's fingerprint and bounds at one point in time.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Type)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Sighting")]
pub struct ElementSnapshot {
    #[serde(rename = "ref")]
    pub reference: Option<String>,
    pub fingerprint: Fingerprint,
    /// In the coordinates of the tab's viewport.
    pub bounds: Rect,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Type)]
#[serde(rename_all = "camelCase")]
pub struct Change {
    pub field: String,
    pub before: String,
    pub after: String,
}

/// Why an input on a ref was refused.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Type)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Staleness")]
pub struct StaleElementReport {
    /// The cause, in one sentence.
    pub summary: String,
    pub changes: Vec<Change>,
    pub observed: ElementSnapshot,
    pub observed_at: Millis,
    /// The element's current state, unless it was removed.
    pub current: Option<ElementSnapshot>,
    /// The element that is now at the position of `observed`.
    #[serde(rename = "blindHit")]
    pub element_at_old_position: Option<ElementSnapshot>,
    /// The events in the tab between the observation and the input.
    #[serde(rename = "meanwhile")]
    pub mutations: Vec<String>,
    #[serde(rename = "pictureThen")]
    pub screenshot_before: Option<ScreenshotId>,
    #[serde(rename = "pictureNow")]
    pub screenshot_after: Option<ScreenshotId>,
}

/// The page content around an input's target, read just before dispatch. All of it is visible, except hidden fields.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Type)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Evidence")]
pub struct InputContext {
    pub url: String,
    /// The URL of the control's own frame.
    pub frame_url: String,
    pub title: String,
    pub lang: String,
    pub control: Control,
    /// The fields of the control's form or, with no form, those around it.
    pub fields: Vec<Field>,
    /// The nearest heading before the control.
    pub heading: String,
    /// The only top-level heading of the page's content. Empty if there are several.
    #[serde(default)]
    pub page_heading: String,
    /// The text of the control's row, card, form or dialog.
    pub context: String,
    /// The page's main content around the control, with one line per block or table row.
    pub summary: Vec<String>,
    /// The lines of each side panel or other frame that contains an amount.
    #[serde(default)]
    #[serde(rename = "beside")]
    pub side_panels: Vec<Vec<String>>,
    /// The lines of a toast, an alert or a status bar.
    #[serde(default)]
    pub notices: Vec<String>,
    /// When the context was read, which distinguishes a running clock from a changed time.
    #[serde(default)]
    pub read_at: crate::Millis,
    /// The offset of the page's time zone from UTC.
    #[serde(default)]
    pub utc_offset_minutes: i32,
    /// The times, such as `09:41`, that were observed to change continuously. Set only when the page is read again for an approval.
    #[serde(default)]
    pub running_times: Vec<String>,
    /// The lines of each panel that `summary` and `side_panels` omit: the page behind a dialog, and panels that contain a time.
    #[serde(default)]
    pub background: Vec<Vec<String>>,
    /// The canvases and images nearest to the control.
    #[serde(default)]
    pub graphics: Vec<Graphic>,
    /// The index in `fields` of a field that was edited and still has the focus, so the page may still reformat it.
    #[serde(default)]
    pub uncommitted_field_index: Option<u32>,
    /// The related fields that were edited, including cleared checkboxes.
    #[serde(default)]
    pub edits: Vec<FieldEdit>,
    /// The text of the other buttons that submit no form.
    #[serde(default)]
    pub button_labels: Vec<String>,
    /// The lines of `summary` and `context` that consist only of links and buttons outside the control's row, such as a menu.
    #[serde(default)]
    pub navigation_lines: Vec<String>,
    /// The text of each table row or list item near the control that is checked or selected.
    #[serde(default)]
    pub selected_rows: Vec<String>,
    /// The cells of the control's table row.
    #[serde(default)]
    pub row_cells: Vec<TableCell>,
    /// The cells of a table's only data row, if it contains an amount.
    #[serde(default)]
    pub priced_row_cells: Vec<TableCell>,
    /// The control whose click opened the dialog that contains `control`.
    #[serde(default)]
    pub opener: Option<Opener>,
}

/// A control outside a dialog, as it was when it was clicked.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Type)]
#[serde(default, rename_all = "camelCase")]
pub struct Opener {
    pub label: String,
    /// The text of its table row, or of that of its menu's button. Empty if it is in none.
    pub row: String,
    /// The text of each table row outside the dialog that was checked or selected when that opened.
    pub selected_rows: Vec<String>,
}

/// The text of a table's cell, and that of its column's header.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Type)]
pub struct TableCell {
    pub header: String,
    pub text: String,
}

/// A field's displayed value before its first edit, and now. Both may be secrets.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Type)]
pub struct FieldEdit {
    pub field: Field,
    pub before: String,
    pub after: String,
}

/// A canvas or an image, which may show a total that is not in the text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Type)]
#[serde(rename_all = "camelCase")]
pub struct Graphic {
    /// Stable for the lifetime of its element.
    pub id: String,
    pub is_canvas: bool,
    /// The text just before it, and its own alternative text.
    pub caption: String,
    /// A hash of a canvas's pixels, or of an image's source.
    pub digest: u32,
    /// `digest` was observed to change continuously. Set only when the page is read again for an approval.
    #[serde(default)]
    pub is_animated: bool,
}

/// The control that an input activates. For Enter in a field, that is the form's default button.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Type)]
#[serde(rename_all = "camelCase")]
pub struct Control {
    pub role: String,
    pub label: String,
    /// Its `id`, `name`, `title`, test id and icon classes: values that are not rendered.
    pub hints: Vec<String>,
    pub gesture: Gesture,
    /// The `href` of a link, as an absolute URL.
    pub href: Option<String>,
    /// The form that this input submits, if it does.
    pub form: Option<Form>,
    /// It is in a modal dialog, or accepts a native `confirm`.
    pub in_dialog: bool,
    /// It declares that it opens a menu or dialog, or expands a region.
    pub opens_something: bool,
    /// In the coordinates of the tab's viewport.
    pub bounds: Rect,
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema, Type,
)]
#[serde(rename_all = "snake_case")]
pub enum Gesture {
    /// A click, Enter, Space, or accepting a dialog.
    #[default]
    Activate,
    Type,
    Choose,
    /// Hovering, scrolling, dragging, and keys that activate nothing.
    Move,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Type)]
#[serde(rename_all = "camelCase")]
pub struct Form {
    /// The HTTP method, in upper case.
    pub method: String,
    pub action: String,
}

/// A field that would be submitted: a checkbox or radio only when checked.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Type)]
#[serde(rename_all = "camelCase")]
pub struct Field {
    pub name: String,
    pub label: String,
    /// The input's `type`, or `select` or `textarea`.
    pub kind: String,
    pub autocomplete: String,
    /// The value as submitted. It may be a secret, so redact it before it is shown or stored.
    pub value: String,
    /// The displayed text if it differs from `value`, such as an option's label.
    #[serde(rename = "shown")]
    pub display_value: Option<String>,
    pub hidden: bool,
    #[serde(default)]
    pub signals: FieldSignals,
}

/// Raw observations of a field. The page only reports them; the redaction crate decides whether the field is secret.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Type)]
#[serde(default, rename_all = "camelCase")]
pub struct FieldSignals {
    pub id: String,
    pub placeholder: String,
    /// Its type is or was `password`, or it shows the value of a password field that it replaced.
    pub was_password: bool,
    /// `-webkit-text-security` applies to it, or did earlier.
    pub text_security: bool,
    pub max_length: Option<u32>,
    /// The values of the adjacent short inputs that it is one of, in document order. Empty if it is in no such group.
    pub box_values: Vec<String>,
    /// Its index in `box_values`.
    pub box_index: u32,
    /// The label of the group of those inputs, or else of the first one.
    pub box_label: String,
    /// The operator typed or pasted into it during a take-over.
    pub entered_by_operator: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Type)]
#[serde(rename_all = "camelCase")]
pub struct Dialog {
    pub kind: DialogKind,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema, Type)]
#[serde(rename_all = "snake_case")]
pub enum DialogKind {
    Alert,
    Confirm,
    Prompt,
    BeforeUnload,
    FileChooser,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Type)]
#[serde(rename_all = "camelCase")]
pub struct WaitReport {
    pub ended_by: WaitEndReason,
    /// The requests and page activity that were still in progress.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub outstanding: Vec<String>,
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema, Type,
)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "Signal")]
pub enum WaitEndReason {
    Expectation,
    #[default]
    Quiet,
    Loaded,
    Dialog,
    /// The page mutates or polls continuously, so the step did not wait for it to become idle.
    #[serde(rename = "restless")]
    NeverIdle,
    Deadline,
}
