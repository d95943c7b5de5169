//! Finds what a control acts on.

mod location;
mod name_fields;
mod paid_record;
mod prompts;
mod rows;

pub use location::{find_location, find_page_heading, is_section_heading};
pub use name_fields::{
    find_editor_field, find_login_field, find_name_field, find_note_field, find_only_sent_field,
    format_record_name, is_new_record, is_prefilled,
};
pub use paid_record::find_paid_record;
pub use prompts::{
    find_announced_deletion, find_captioned_name, find_deletion_prompt, find_listed_name,
    find_question_clause, iter_questions,
};
pub use rows::{
    find_row_name, is_repeated_control, list_opener_objects, list_opener_rows, list_selected_rows,
    strip_row_links,
};
