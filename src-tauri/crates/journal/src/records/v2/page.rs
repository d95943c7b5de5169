//! Page state, nested in runs, steps and approval requests.

use crate::records::conversion::{define_enum_records, define_struct_records};
use holdpoint_model::ScreenshotId;

define_struct_records! {
    struct Rect {
        "x" => x: f64,
        "y" => y: f64,
        "width" => width: f64,
        "height" => height: f64,
    }

    struct Observation {
        "url" => url: String,
        "title" => title: String,
        "snapshot" => snapshot: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        "nextOffset" => next_offset: Option<u32>,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        "remembered" => is_cached: bool,
        #[serde(skip_serializing_if = "Option::is_none")]
        "dialog" => dialog: Option<Dialog>,
    }

    struct Dialog {
        "kind" => kind: DialogKind,
        "message" => message: String,
    }

    struct Fingerprint {
        "role" => role: String,
        "name" => name: String,
        "position" => position: Rect,
        "frame" => frame: String,
        "destination" => destination: Option<String>,
        "context" => context: String,
    }

    struct ElementSnapshot {
        "ref" => reference: Option<String>,
        "fingerprint" => fingerprint: Fingerprint,
        "bounds" => bounds: Rect,
    }

    struct Change {
        "field" => field: String,
        "before" => before: String,
        "after" => after: String,
    }

    struct StaleElementReport {
        "summary" => summary: String,
        "changes" => changes: Vec<Change>,
        "observed" => observed: ElementSnapshot,
        "observedAt" => observed_at: u64,
        "current" => current: Option<ElementSnapshot>,
        "blindHit" => element_at_old_position: Option<ElementSnapshot>,
        "meanwhile" => mutations: Vec<String>,
        "pictureThen" => screenshot_before: Option<ScreenshotId>,
        "pictureNow" => screenshot_after: Option<ScreenshotId>,
    }
}

define_enum_records! {
    enum DialogKind {
        "alert" => Alert,
        "confirm" => Confirm,
        "prompt" => Prompt,
        "before_unload" => BeforeUnload,
        "file_chooser" => FileChooser,
    }
}
