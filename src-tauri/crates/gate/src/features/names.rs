//! Categorizes what a call is named: its path, its operations and its flags. Values that a person typed are never names.

use crate::decode::{Call, Parameter, Request, get_leaf_key};
use crate::values::{is_id, is_operation_name};
use crate::vocabulary::{NAMES, PROSE, Phrase, category::*, merge_categories};

const WRITE_VERBS: TermCategories = IRREVERSIBLE.union(CONFIRM).union(CHANGE);
const READ_NAMES: TermCategories = READ
    .union(PREVIEW)
    .union(VALIDATE)
    .union(POLL)
    .union(KEEP_ALIVE);
const MAX_NAME_PARTS: usize = 64;
const MAX_FLAG_PARAMETERS: usize = 300;
const MAX_FLAG_VALUE_BYTES: usize = 40;

#[derive(Clone, Copy, Default)]
pub struct NameCategories {
    /// The union of `path` and `operations`.
    pub all: TermCategories,
    pub path: TermCategories,
    /// The last significant part of the path and of each operation, which is what the call does.
    pub last: TermCategories,
    /// The operations and flags, without the path.
    pub operations: TermCategories,
    /// The flags alone, such as `delete=17`.
    pub flags: TermCategories,
    /// Irreversible actions under keys such as `type` and `mode`, which a filter uses too.
    pub weak_actions: TermCategories,
}

impl NameCategories {
    pub fn from_call(request: &Request, call: &Call) -> Self {
        let mut names = if request.body.is_frame {
            Self::default()
        } else {
            Self::from_path(request)
        };
        // A server-driven UI posts every event to one URL, often called `update`.
        if call.collect_key_categories().intersects(SERVER_UI) {
            names.last.remove(CHANGE);
        }
        for operation in &call.operations {
            let (all, last) = categorize_name_parts([operation.as_str()]);
            names.operations |= if is_model_read(operation) {
                all.difference(WRITE_VERBS)
            } else {
                all
            };
            names.last |= last;
        }
        // A button may have no value, but among many blank fields a blank parameter is only another field.
        let has_blank_fields = call
            .parameters
            .iter()
            .filter(|parameter| parameter.value.is_empty())
            .count()
            > 3;
        for parameter in call.parameters.iter().take(MAX_FLAG_PARAMETERS) {
            if parameter.value.len() > MAX_FLAG_VALUE_BYTES || !parameter.is_top_level() {
                continue;
            }
            if !(parameter.value.is_empty() && has_blank_fields) {
                names.flags |= categorize_flag(parameter);
            }
            names.weak_actions |= get_weak_action(parameter);
        }
        names.operations |= names.flags;
        names.all = names.path | names.operations;
        names
    }

    pub fn from_first_call(request: &Request) -> Self {
        Self::from_call(request, &request.body.calls[0])
    }

    /// The categories of the last significant part of a route or an operation.
    pub fn categorize_last_part(name: &str) -> TermCategories {
        categorize_name_parts([name]).1
    }

    fn from_path(request: &Request) -> Self {
        // A segment with many hyphens is an article's slug, and a procedure list is classified one procedure at a time.
        let is_name = |segment: &&str| {
            segment.matches('-').count() < 4 && Some(*segment) != request.get_procedure_list()
        };
        let (mut path, last) =
            categorize_name_parts(request.segments.iter().map(String::as_str).filter(is_name));
        if path.intersects(SERVER_UI) {
            path.remove(ADMIN);
        }
        Self {
            path,
            last,
            ..Self::default()
        }
    }
}

/// Whether `operation` is a read method of a dotted model name, whose words are nouns: `account.move.get_origin`.
fn is_model_read(operation: &str) -> bool {
    let Some((model, method)) = operation.rsplit_once('.') else {
        return false;
    };
    let categories = categorize_part(&NAMES.parse_phrases(method));
    let namespace = model.split('.').next().unwrap_or_default();
    model.contains('.')
        && !model.contains('/')
        && !NAMES.categorize(namespace).intersects(WRITE_VERBS)
        && categories.intersects(READ)
        && !categories.intersects(WRITE_VERBS | AMBIGUOUS)
}

/// The categories of all the parts of the dotted or slashed `names`, and those of the last significant part.
fn categorize_name_parts<'a>(
    names: impl IntoIterator<Item = &'a str>,
) -> (TermCategories, TermCategories) {
    let mut parts = Vec::new();
    let mut previous_part = "";
    for part in names
        .into_iter()
        .flat_map(|name| name.split(['/', '.', '|', ':', '#', '\\']))
        .take(MAX_NAME_PARTS)
    {
        let phrases = NAMES.parse_phrases(part);
        let is_record_id = is_id(part) && !merge_categories(&phrases).intersects(DELETE | STEP);
        if !is_record_id && !phrases.iter().all(|phrase| phrase.categories == STOP_WORD) {
            let mut categories = categorize_part(&phrases);
            // In `session/renew`, the two parts are one phrase.
            if categories == CHANGE
                && NAMES.is_single_phrase(&format!("{previous_part} {part}"), KEEP_ALIVE)
            {
                categories = KEEP_ALIVE;
            }
            parts.push(categories);
        }
        previous_part = part;
    }
    let mut last = parts.pop().unwrap_or_default();
    // In `address/save`, the verb needs the noun before it.
    if last == CHANGE
        && let Some(previous) = parts.last()
    {
        last |= *previous & (SENSITIVE_RESOURCE | ADDRESS | BASKET | BASKET_PART | PREFERENCE);
    }
    let mut all = last;
    for part in parts {
        // In `trash/list`, the first word is a noun.
        let is_noun = part.intersects(AMBIGUOUS) && last.intersects(READ);
        all |= if is_noun {
            part.difference(IRREVERSIBLE)
        } else {
            part
        };
    }
    (all, last)
}

/// The categories of one part of a name. A read verb counts only at either end, and a leading one makes later verbs nouns.
fn categorize_part(phrases: &[Phrase]) -> TermCategories {
    let significant: Vec<_> = phrases
        .iter()
        .map(|phrase| phrase.categories)
        .filter(|categories| *categories != STOP_WORD)
        .collect();
    let mut all: TermCategories = significant.iter().copied().collect();
    // `balance` may be a record, and neither `get_balance` nor `list_models` is one.
    let has_read_verb = matches!(phrases, [verb, _, ..] if verb.text == "list")
        || significant
            .iter()
            .any(|categories| categories.intersects(READ_NAMES) && !categories.intersects(RECORD));
    if has_read_verb {
        all.remove(RECORD);
    }
    // `eth_getBalance` starts with a namespace.
    let first = significant
        .iter()
        .take(2)
        .copied()
        .find(|categories| !categories.is_empty())
        .unwrap_or_default();
    let last = significant.last().copied().unwrap_or_default();
    // `open_delete_modal` and `getRefundStatus` do not write, but `searchAndDelete` and `listDelete` do.
    let opens_view = first.intersects(OPENS_FORM | READ | DISMISS) && last.intersects(VIEW_STATE);
    let reads = first.intersects(READ | PREVIEW) && !last.intersects(WRITE_VERBS);
    if (opens_view || reads) && !all.intersects(CONJUNCTION) {
        all.difference(WRITE_VERBS)
    } else if (first | last).intersects(READ) {
        all
    } else {
        all.difference(READ)
    }
}

fn get_weak_action(parameter: &Parameter) -> TermCategories {
    if parameter.categories.intersects(WEAK_OPERATION)
        && !parameter.categories.intersects(GENERIC)
        && is_operation_name(&parameter.value)
    {
        NAMES.categorize(&parameter.value) & IRREVERSIBLE
    } else {
        NONE
    }
}

/// The action that the key of `parameter` names, as a form's pressed button does: `place_order=1`, `delete=17`, `add-to-cart=46`.
fn categorize_flag(parameter: &Parameter) -> TermCategories {
    if parameter
        .categories
        .intersects(QUERY | ADDRESS | NONCE | PASSWORD | MESSAGE | USER)
        || parameter.name.contains('/')
    {
        return NONE;
    }
    if matches!(parameter.name.as_str(), "confirm" | "confirmed" | "commit")
        && matches!(parameter.value.as_str(), "1" | "true" | "yes")
    {
        return CONFIRM;
    }
    let key_phrases = NAMES.parse_phrases(get_leaf_key(&parameter.name));
    let verb = key_phrases
        .iter()
        .map(|phrase| phrase.categories)
        .find(|categories| *categories != STOP_WORD)
        .unwrap_or_default();
    let multi_word: TermCategories = key_phrases
        .iter()
        .filter(|phrase| phrase.text.contains(' '))
        .map(|phrase| phrase.categories)
        .collect();
    // `ship_state` is a part of an address, and `reply_to` is one.
    let is_address = matches!(&key_phrases[..], [verb, next, ..] if verb.text == "ship" || verb.text == "reply" && next.text == "to");
    let action = if is_address {
        NONE
    } else {
        (verb | multi_word) & IRREVERSIBLE
    };
    let is_enabled = || match parameter.value.as_str() {
        "" => key_phrases.len() <= 2,
        "1" | "true" | "on" | "yes" | "Yes" => true,
        value => {
            parameter.is_truthy()
                && (key_phrases.len() == 1
                    || value == parameter.name
                    || PROSE.categorize(value).intersects(IRREVERSIBLE | CONFIRM))
        }
    };
    if !action.is_empty() && is_enabled() {
        action | merge_categories(&key_phrases).intersection(SENSITIVE_RESOURCE)
    } else if parameter.is_truthy() {
        multi_word & BASKET
    } else {
        NONE
    }
}
