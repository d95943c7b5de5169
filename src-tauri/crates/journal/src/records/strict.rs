//! Parses the records that block requests. A key that serde would ignore is an error here, since it may be a renamed one.

use super::{Record, Stored};
use holdpoint_model::Policy;
use serde::de::Error as _;
use serde_json::Value;

/// Every stored policy has these keys, and their defaults would allow more than the operator did.
const REQUIRED_POLICY_KEYS: [&str; 3] = ["rules", "allowedSites", "blockedSites"];

pub fn parse_record<T: Stored>(json: &str) -> serde_json::Result<T> {
    let mut unknown_key = None;
    let value: Value = serde_json::from_str(json)?;
    let record: T::Record =
        serde_ignored::deserialize(value, |path| unknown_key = Some(path.to_string()))?;
    match unknown_key {
        Some(key) => Err(serde_json::Error::custom(format!("unknown field `{key}`"))),
        None => Ok(record.into_model()),
    }
}

pub fn parse_policy(json: &str) -> serde_json::Result<Policy> {
    let policy = parse_record(json)?;
    let object: Value = serde_json::from_str(json)?;
    for key in REQUIRED_POLICY_KEYS {
        if object.get(key).is_none() {
            return Err(serde_json::Error::missing_field(key));
        }
    }
    Ok(policy)
}
