//! The keys of table `memory`: a prefix, a space, and the key's fields.

use holdpoint_model::MemoryKey;

pub fn format_memory_key(key: &MemoryKey) -> String {
    match key {
        MemoryKey::ApprovedOrigin(origin) => format!("site {origin}"),
        MemoryKey::ApprovedPayee { origin, payee } => format!("payee {origin} {payee}"),
        MemoryKey::AbortsHeldRequests { control_key } => format!("impatient {control_key}"),
        MemoryKey::VerifiedExpectation { control_key } => format!("expect {control_key}"),
        MemoryKey::OpensDialog { control_key } => format!("dialog {control_key}"),
        MemoryKey::IdempotencyKey(key) => format!("idempotency {key}"),
        MemoryKey::RuleUseCount(id) => format!("uses {id}"),
    }
}

pub fn parse_memory_key(text: &str) -> Option<MemoryKey> {
    let (prefix, fields) = text.split_once(' ')?;
    match prefix {
        "site" => Some(MemoryKey::ApprovedOrigin(fields.into())),
        // An origin contains no space.
        "payee" => fields
            .split_once(' ')
            .map(|(origin, payee)| MemoryKey::ApprovedPayee {
                origin: origin.into(),
                payee: payee.into(),
            }),
        "impatient" => Some(MemoryKey::AbortsHeldRequests {
            control_key: fields.into(),
        }),
        "expect" => Some(MemoryKey::VerifiedExpectation {
            control_key: fields.into(),
        }),
        "dialog" => Some(MemoryKey::OpensDialog {
            control_key: fields.into(),
        }),
        "idempotency" => Some(MemoryKey::IdempotencyKey(fields.into())),
        "uses" => Some(MemoryKey::RuleUseCount(fields.into())),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_key_has_its_released_text() {
        let create_payee_key = |payee: &str| MemoryKey::ApprovedPayee {
            origin: "https://bank.example".into(),
            payee: payee.into(),
        };
        for (text, key) in [
            (
                "site https://bank.example",
                MemoryKey::ApprovedOrigin("https://bank.example".into()),
            ),
            (
                "payee https://bank.example Aspen Timber",
                create_payee_key("Aspen Timber"),
            ),
            ("payee https://bank.example ", create_payee_key("")),
            (
                "impatient 1a",
                MemoryKey::AbortsHeldRequests {
                    control_key: "1a".into(),
                },
            ),
            (
                "expect 1a",
                MemoryKey::VerifiedExpectation {
                    control_key: "1a".into(),
                },
            ),
            (
                "dialog 1a",
                MemoryKey::OpensDialog {
                    control_key: "1a".into(),
                },
            ),
            (
                "idempotency order 7",
                MemoryKey::IdempotencyKey("order 7".into()),
            ),
        ] {
            assert_eq!(format_memory_key(&key), text);
            assert_eq!(parse_memory_key(text), Some(key));
        }
    }
}
