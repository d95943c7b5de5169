//! The term categories. Each is a key in the vocabulary's TOML files, where a comment defines it.

use serde::{Deserialize, Serialize};

/// Declares each name as a flag of `TermCategories`, and as a constant that a glob import can reach.
macro_rules! define_categories {
    ($($name:ident)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum BitIndex { $($name),* }

        bitflags::bitflags! {
            /// A set of categories. It is serialized by name, so the order of the flags may change.
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
            #[serde(transparent)]
            pub struct TermCategories: u128 {
                $(const $name = 1 << BitIndex::$name as u32;)*
            }
        }

        $(pub const $name: TermCategories = TermCategories::$name;)*
    };
}

define_categories! {
    // Verbs and word order.
    PAY DELETE SEND GRANT COMMIT CONFIRM CHANGE OPENS_DIALOG VERB_LAST STOP_WORD CONJUNCTION
    // Labels.
    CONTINUE NEXT_STEP VIEW DISMISS PREVIEW VIEW_STATE BASKET BASKET_PART REORDER SIGN_IN SIGN_OUT
    SIGN_UP COOKIES PREFERENCE DRAFT AMBIGUOUS NOUN RECORD OPEN_VERB CONTEXT_DEPENDENT_VERB
    CLOSE_VERB CANCEL_VERB SAVE LOOKUP SEARCH REPORT FORM_ROW
    // Page text.
    WARNING LAST_STEP ACCESS_REQUEST STEP CHALLENGE ADVERT FAILURE NOTICE AUTO_APPLY METERED FEE
    CREDITS FINAL_STATUS TIMER SECONDS MINUTES HOURS VIEWER_NOUN VIEWER_ACTIVITY
    // Values, in labels and in keys.
    TOTAL AMOUNT PAYEE CURRENCY ADDRESS MESSAGE SECRET SECONDARY_VALUE
    // Paths, operations and events.
    PAYMENT_RESOURCE MESSAGE_RESOURCE PERMISSION_RESOURCE READ VALIDATE POLL KEEP_ALIVE MARK_READ
    TELEMETRY WEAK_TELEMETRY TRACKING CHECKOUT ADMIN OPENS_FORM CONTROL_FRAME HEARTBEAT SUBSCRIBE
    GENERIC_EVENT EDIT_EVENT UI_EVENT PREPARE LATER_STAGE DOCUMENTATION ARTICLE_SECTION SETTINGS FRAGMENT SQL
    FILE_FORMAT
    // Keys.
    OPERATION WEAK_OPERATION VERB_KEY METHOD_OVERRIDE ENVELOPE GENERIC NONCE VOLATILE PASSWORD
    NEW_PASSWORD USER PAYMENT_INSTRUMENT PAYMENT_METHOD TERMS QUERY FILTER ITEM CHANNEL SERVER_UI
    FIELD_VALUE
}

pub const NONE: TermCategories = TermCategories::empty();
/// The verbs of actions that cannot be undone.
pub const IRREVERSIBLE: TermCategories = PAY.union(DELETE).union(SEND).union(GRANT).union(COMMIT);
/// The words of labels that only display or close something.
pub const READ_ONLY: TermCategories = VIEW.union(DISMISS).union(PREVIEW).union(VIEW_STATE);
/// The resources to which any write is irreversible.
pub const SENSITIVE_RESOURCE: TermCategories = PAYMENT_RESOURCE
    .union(MESSAGE_RESOURCE)
    .union(PERMISSION_RESOURCE);
