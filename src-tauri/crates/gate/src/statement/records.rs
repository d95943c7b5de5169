//! The records that a site has returned, which give the names for the ids in its requests.

use super::amount::parse_currency;
use super::roles::{RecordField, find_record_field};
use holdpoint_money::find_currency_by_name;
use serde_json::{Map, Value};
use std::collections::BTreeMap;

/// Keys under which a linked record has its display name, best first. Case and separators are ignored.
const NAME_KEYS: [&str; 4] = ["code", "recname", "displayname", "name"];

/// A record with a payee and a currency, such as an invoice.
#[derive(Clone, Debug, PartialEq)]
pub struct SiteRecord {
    pub(super) id: String,
    pub(super) payee: Link,
    /// Its `name` is an ISO 4217 code.
    pub(super) currency: Link,
    pub(super) reference: Option<String>,
    /// The record's integer fields, which a request may repeat.
    pub(super) integers: BTreeMap<String, String>,
}

/// Another record, as a field refers to it.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Link {
    pub id: String,
    pub name: String,
}

/// The records anywhere in a JSON response `body`.
pub fn extract_records(body: &[u8]) -> Vec<SiteRecord> {
    let mut records = Vec::new();
    if let Ok(json) = serde_json::from_slice(body) {
        collect_records(&json, &mut records);
    }
    records
}

/// The parser's depth limit bounds the recursion.
fn collect_records(json: &Value, records: &mut Vec<SiteRecord>) {
    match json {
        Value::Array(items) => items.iter().for_each(|item| collect_records(item, records)),
        Value::Object(members) => {
            records.extend(parse_record(members));
            for member in members.values() {
                collect_records(member, records);
            }
        }
        _ => {}
    }
}

fn parse_id(json: &Value) -> Option<String> {
    match json {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.as_u64()?.to_string()),
        _ => None,
    }
}

/// Parses `{"id": 4, "name": "Aspen"}` or `[4, "Aspen"]`.
fn parse_link(json: &Value, name_keys: &[&str]) -> Option<Link> {
    let (id, name) = match json {
        Value::Object(members) => {
            let find_name = |expected: &&str| {
                let mut members = members.iter();
                members.find_map(|(key, value)| {
                    (crate::vocabulary::normalize_text(key) == *expected).then_some(value)
                })
            };
            (members.get("id")?, name_keys.iter().find_map(find_name)?)
        }
        Value::Array(items) if items.len() == 2 => (&items[0], &items[1]),
        _ => return None,
    };
    Some(Link {
        id: parse_id(id)?,
        name: name.as_str()?.to_owned(),
    })
}

/// `None` unless the object has an id, exactly one payee and exactly one currency.
fn parse_record(members: &Map<String, Value>) -> Option<SiteRecord> {
    let id = parse_id(members.get("id")?)?;
    let (mut payees, mut currencies, mut references) = (Vec::new(), Vec::new(), Vec::new());
    for (key, value) in members {
        match find_record_field(key) {
            Some(RecordField::Payee) => payees.extend(parse_link(value, &NAME_KEYS[1..])),
            Some(RecordField::Currency) => currencies.extend(parse_link(value, &NAME_KEYS)),
            Some(RecordField::Reference) => references.extend(value.as_str()),
            None => {}
        }
    }
    let ([payee], [currency]) = (payees.as_slice(), currencies.as_slice()) else {
        return None;
    };
    let (code, _) =
        parse_currency(find_currency_by_name(&currency.name).unwrap_or(&currency.name))?;
    let integers = members
        .iter()
        .filter_map(|(key, value)| Some((key.clone(), value.as_u64()?.to_string())));
    Some(SiteRecord {
        id,
        payee: payee.clone(),
        currency: Link {
            id: currency.id.clone(),
            name: code,
        },
        reference: (references.len() == 1).then(|| references[0].to_owned()),
        integers: integers.collect(),
    })
}
