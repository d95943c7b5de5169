//! All integration tests are in one binary, so that the crate is linked once.

mod card_amounts;
mod card_certainty;
mod card_claims;
mod card_dialogs;
mod card_facts;
mod card_items;
mod card_objects;
mod card_sources;
mod corpus;
mod features;
mod form_fields;
mod link_confirmations;
mod parsers;
mod responses;
mod scope;
mod stated_values;
mod statements;
mod stored_keys;
mod summary;
mod support;
mod time_vectors;
