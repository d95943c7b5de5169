//! The identifiers that tie the requests of one transaction together: an order, an intent, a nonce or session data.

use crate::decode::{Parameter, Request, decode_query, get_leaf_key, split_key_path};
use crate::scope::stages::words::WORDS;
use crate::text::has_digit;
use crate::values::{is_date, is_id};
use crate::vocabulary::{is_plural, split_words};
use url::Url;

const MAX_IDENTIFIERS_PER_MESSAGE: usize = 256;
/// A shorter value may be equal by chance, so it matches only under the same noun.
const MIN_UNIQUE_BYTES: usize = 8;
const MIN_BYTES_WITHOUT_DIGIT: usize = 16;
/// The noun of a response's own `id`, if the request's path names no known record.
const UNNAMED_RECORD: &str = "record";

#[derive(Clone)]
struct Identifier {
    /// What the key or the path says that it refers to.
    noun: Option<&'static str>,
    value: String,
}

impl Identifier {
    fn new(noun: Option<&'static str>, value: &str) -> Option<Self> {
        let is_token = (has_digit(value) || value.len() >= MIN_BYTES_WITHOUT_DIGIT)
            && !value.contains(|c: char| c.is_whitespace() || c == '@')
            && !value.contains("://")
            && !is_date(value);
        (is_token && (value.len() >= MIN_UNIQUE_BYTES || noun.is_some())).then(|| Self {
            noun,
            value: value.to_owned(),
        })
    }

    fn from_parameter(parameter: &Parameter) -> Option<Self> {
        Self::new(find_key_noun(&parameter.name), &parameter.value)
    }

    /// Whether it names an order or a payment, as opposed to a token or a session.
    fn is_record(&self) -> bool {
        self.noun
            .is_some_and(|noun| noun == UNNAMED_RECORD || WORDS.record.contains(noun))
    }

    fn has_same_noun(&self, other: &Self) -> bool {
        self.noun.is_some() && self.noun == other.noun
    }

    fn matches(&self, other: &Self) -> bool {
        self.value == other.value
            && (self.value.len() >= MIN_UNIQUE_BYTES || self.has_same_noun(other))
    }
}

/// The noun that `name` ends in: `order` for `orderID` and for `orders`.
fn find_noun(name: &str) -> Option<&'static str> {
    let words = split_words(name);
    let word = words
        .iter()
        .rfind(|word| !WORDS.identifier_suffix.contains(word))?;
    let singular = &word[..word.len() - usize::from(is_plural(word))];
    WORDS.record.find(singular).or(WORDS.handle.find(singular))
}

/// A leaf such as `id` takes its noun from its parent.
fn find_key_noun(path: &str) -> Option<&'static str> {
    let mut keys = split_key_path(path).rev();
    find_noun(keys.find(|key| !WORDS.identifier_suffix.contains(&key.to_lowercase()))?)
}

/// A `client_secret` belongs to one intent, unlike a `client_id`.
fn is_long_lived(path: &str) -> bool {
    WORDS.long_lived.contains_any(&split_words(path)) && find_key_noun(path) != Some("secret")
}

fn iter_path_identifiers(segments: &[String]) -> impl Iterator<Item = Identifier> {
    segments
        .array_windows()
        .filter(|[collection, id]| is_id(id) && !is_long_lived(collection.trim_end_matches('s')))
        .filter_map(|[collection, id]| Identifier::new(find_noun(collection), id))
}

/// The identifiers in a redirect or approval URL that a response gave.
fn list_url_identifiers(url: &Url) -> Vec<Identifier> {
    let segments: Vec<_> = url.path().split('/').map(str::to_owned).collect();
    let query = decode_query(url.query().unwrap_or_default());
    let parameters = query.parameters.iter();
    parameters
        .filter(|parameter| !is_long_lived(&parameter.name))
        .filter_map(Identifier::from_parameter)
        .chain(iter_path_identifiers(&segments))
        .collect()
}

fn iter_redirect_identifiers(hop: &Request) -> impl Iterator<Item = Identifier> {
    let urls = Url::parse(&hop.url).into_iter();
    urls.flat_map(|url| list_url_identifiers(&url))
        .take(MAX_IDENTIFIERS_PER_MESSAGE)
}

/// How the identifiers in a request relate to those of a transaction.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum IdentifierMatch {
    /// It names an order or a payment other than the transaction's.
    OtherRecord,
    None,
    /// It carries a token or a session of the transaction.
    Handle,
    /// It carries the id of the transaction's order or payment.
    Record,
}

/// They exist only in memory.
#[derive(Clone, Default)]
pub struct IssuedIdentifiers {
    identifiers: Vec<Identifier>,
    has_response_identifier: bool,
}

impl IssuedIdentifiers {
    pub fn has_response_identifier(&self) -> bool {
        self.has_response_identifier
    }

    /// A `token` among the parameters may be a publishable key, which every request carries.
    pub fn add_request(&mut self, request: &Request) {
        let parameters = request
            .iter_parameters()
            .filter(|parameter| !is_long_lived(&parameter.name))
            .filter_map(Identifier::from_parameter);
        let issued = iter_path_identifiers(&request.segments)
            .chain(parameters)
            .filter(|identifier| identifier.noun.is_some_and(|noun| noun != "token"));
        self.identifiers
            .extend(issued.take(MAX_IDENTIFIERS_PER_MESSAGE));
    }

    /// `parameters` are the values in the response to `request`.
    pub fn add_response(&mut self, request: &Request, parameters: &[Parameter]) {
        let mut collections = request.segments.iter().rev();
        let own_noun = collections.find_map(|segment| find_noun(segment));
        let list_identifiers = |parameter: &Parameter| {
            if let Ok(url) = Url::parse(&parameter.value)
                && url.scheme().starts_with("http")
            {
                return list_url_identifiers(&url);
            }
            let noun = match parameter.name.as_str() {
                "id" | "data.id" | "result.id" => own_noun.or(Some(UNNAMED_RECORD)),
                name => find_key_noun(name),
            };
            let is_handle = noun.is_some()
                || is_id(&parameter.value) && !get_leaf_key(&parameter.name).is_empty();
            Vec::from_iter(Identifier::new(noun, &parameter.value).filter(|_| is_handle))
        };
        let issued = parameters
            .iter()
            .filter(|parameter| !is_long_lived(&parameter.name))
            .flat_map(list_identifiers);
        let previous_count = self.identifiers.len();
        self.identifiers
            .extend(issued.take(MAX_IDENTIFIERS_PER_MESSAGE));
        self.has_response_identifier |= self.identifiers.len() > previous_count;
    }

    /// Adds the identifiers in the URL of `hop`, to which a response redirected.
    pub fn add_redirect(&mut self, hop: &Request) {
        let is_handle = |found: &Identifier| found.noun.is_some() || is_id(&found.value);
        self.identifiers
            .extend(iter_redirect_identifiers(hop).filter(is_handle));
    }

    /// The token with which a redirect hands an order to a provider names that order. It has a key
    /// such as `token`, or ends the path.
    pub fn add_provider_redirect(&mut self, hop: &Request) {
        let last_segment = hop.segments.iter().rfind(|segment| !segment.is_empty());
        let tokens = iter_redirect_identifiers(hop)
            .filter(|found| found.noun.is_some() || last_segment == Some(&found.value))
            .filter(|found| found.value.len() >= MIN_UNIQUE_BYTES)
            .map(|found| Identifier {
                noun: Some(UNNAMED_RECORD),
                ..found
            });
        self.identifiers.extend(tokens);
    }

    pub fn append(&mut self, other: Self) {
        self.identifiers.extend(other.identifiers);
        self.has_response_identifier |= other.has_response_identifier;
    }

    pub fn contains_value(&self, parameter: &Parameter) -> bool {
        Identifier::from_parameter(parameter).is_some_and(|carried| self.contains(&carried))
    }

    fn contains(&self, carried: &Identifier) -> bool {
        self.identifiers.iter().any(|known| known.matches(carried))
    }

    pub fn match_request(&self, request: &Request) -> IdentifierMatch {
        let parameters = request.iter_parameters();
        let carried = iter_path_identifiers(&request.segments)
            .chain(parameters.filter_map(Identifier::from_parameter));
        let mut best = IdentifierMatch::None;
        for (index, identifier) in carried.enumerate() {
            let mut known = self.identifiers.iter();
            // A request that is too large to compare may name anything.
            if index == MAX_IDENTIFIERS_PER_MESSAGE
                || identifier.is_record()
                    && !self.contains(&identifier)
                    && known.clone().any(|known| known.has_same_noun(&identifier))
            {
                return IdentifierMatch::OtherRecord;
            }
            if known.any(|known| known.matches(&identifier) && known.is_record())
                || identifier.is_record() && self.contains(&identifier)
            {
                best = IdentifierMatch::Record;
            } else if best == IdentifierMatch::None && self.contains(&identifier) {
                best = IdentifierMatch::Handle;
            }
        }
        best
    }
}
