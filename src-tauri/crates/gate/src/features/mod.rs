//! What a request, the control that caused it and the page around that control say. Nothing here decides a risk class.

pub mod amount_notation;
mod call_features;
pub mod command;
pub mod control;
pub mod incidental_lines;
mod label;
pub mod model_call;
mod names;
pub mod page;
pub mod page_facts;
pub mod payment_stage;
mod record;
mod request_features;
pub mod route;
pub mod sql;
pub mod stated_amount;
pub mod table;

pub use call_features::{CallFeatures, CallType, InputFeatures};
pub use label::Label;
pub use names::NameCategories;
pub use request_features::{Cause, RequestFeatures};
