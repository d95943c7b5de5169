//! The words and ids in a call's route and keys.

use crate::decode::{Parameter, get_leaf_key};
use crate::features::CallFeatures;
use crate::values::is_id;
use crate::vocabulary::{normalize_text, split_words};

/// "Resolved" and `resolve` share this many characters.
const STEM_CHARS: usize = 5;

pub fn has_path_word(features: &CallFeatures, words: &[&str]) -> bool {
    let mut path_words = features
        .request
        .segments
        .iter()
        .flat_map(|segment| split_words(segment));
    !features.is_frame() && path_words.any(|word| words.contains(&word.as_str()))
}

/// Whether the route or its operation ends with one of `words`.
pub fn has_last_word(features: &CallFeatures, words: &[&str]) -> bool {
    features
        .get_last_word()
        .is_some_and(|word| words.contains(&word.as_str()))
}

/// The segment before the first id in the path, which names that record's kind.
pub fn find_record_kind<'a>(features: &CallFeatures<'a>) -> Option<&'a str> {
    let mut pairs = features
        .request
        .segments
        .array_windows()
        .filter(|_| !features.is_frame());
    pairs
        .find(|[_, id]| is_id(id))
        .map(|[kind, _]| kind.as_str())
}

/// Whether a name follows an id in the path, so that it is a part or an action of that record.
pub fn is_part_of_record(features: &CallFeatures) -> bool {
    let mut segments = features
        .request
        .segments
        .iter()
        .skip_while(|segment| !is_id(segment));
    !features.is_frame() && segments.any(|segment| !segment.is_empty() && !is_id(segment))
}

pub fn has_id_key(parameter: &Parameter) -> bool {
    let words = split_words(get_leaf_key(&parameter.name));
    words
        .last()
        .is_some_and(|word| matches!(word.as_str(), "id" | "pk"))
}

/// Whether both the name and the value of `parameter` are those of an id.
pub fn is_record_id(parameter: &Parameter) -> bool {
    is_id(&parameter.value) && normalize_text(&parameter.name).ends_with("id")
}

/// Whether the route, an operation or a top-level parameter has the first word of the label, in any inflection.
pub fn repeats_label(features: &CallFeatures) -> bool {
    let get_stem = |word: &str| word.chars().take(STEM_CHARS).collect::<String>();
    let Some(stem) = split_words(features.get_label_text())
        .first()
        .map(|word| get_stem(word))
    else {
        return false;
    };
    let parameters = features
        .call
        .parameters
        .iter()
        .filter(|parameter| parameter.is_top_level());
    find_last_name(features)
        .into_iter()
        .chain(&features.call.operations)
        .chain(parameters.flat_map(|parameter| {
            let is_word = parameter.value.len() <= 2 * STEM_CHARS
                && parameter.value.chars().all(char::is_lowercase);
            [&parameter.name]
                .into_iter()
                .chain(is_word.then_some(&parameter.value))
        }))
        .flat_map(|name| split_words(name))
        .any(|word| get_stem(&word) == stem)
}

/// The last path segment that is not an id.
pub fn find_last_name<'a>(features: &CallFeatures<'a>) -> Option<&'a String> {
    let mut segments = features.request.segments.iter();
    segments.rfind(|segment| !segment.is_empty() && !is_id(segment))
}
