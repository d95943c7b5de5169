//! Time-based one-time codes (RFC 6238) from an `otpauth://` URI.

use holdpoint_model::clock::now;
use std::time::Duration;
use totp_rs::Totp;
use url::Url;

/// A code that expires sooner could be refused before its form is sent.
const MIN_VALIDITY_SECONDS: u64 = 3;

pub(super) fn is_totp_uri(value: &str) -> bool {
    value.trim_start().starts_with("otpauth://")
}

/// Returns `None` if `uri` is invalid. The parser's error is dropped, since it quotes the key.
pub(super) async fn generate_code(uri: &str) -> Option<String> {
    let totp = parse_uri(uri)?;
    let seconds = now() / 1000;
    let remaining_seconds = totp.next_step(seconds) - seconds;
    if remaining_seconds > MIN_VALIDITY_SECONDS {
        return Some(totp.generate(seconds).to_string());
    }
    tokio::time::sleep(Duration::from_secs(remaining_seconds)).await;
    Some(totp.generate(seconds + remaining_seconds).to_string())
}

/// Sites issue 80-bit keys, lower-case keys and labels with another issuer, all of which the
/// library's validation refuses.
fn parse_uri(uri: &str) -> Option<Totp> {
    let original = Url::parse(uri).ok()?;
    let parameters = original
        .query_pairs()
        .map(|(name, value)| (name, value.to_uppercase().replace([' ', '='], "")));
    let mut uri = original.clone();
    uri.set_path("/account");
    uri.query_pairs_mut().clear().extend_pairs(parameters);
    Totp::from_url_unchecked(uri).ok().filter(|totp| {
        totp.step() > 0 && (6..=8).contains(&totp.digits()) && !totp.secret().is_empty()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_matches_the_test_vector_of_rfc_6238() {
        let uri = "otpauth://totp/Aspen:payables?secret=gezdgnbvgy3tqojqGEZDGNBVGY3TQOJQ&digits=8&issuer=Other";
        assert_eq!(
            parse_uri(uri).unwrap().generate(1_111_111_109).to_string(),
            "07081804"
        );
    }

    #[test]
    fn an_invalid_uri_is_refused() {
        for query in [
            "",
            "secret=1",
            "secret=JBSWY3DPEHPK3PXP&period=0",
            "secret=JBSWY3DPEHPK3PXP&digits=40",
        ] {
            assert!(
                parse_uri(&format!("otpauth://totp/Aspen?{query}")).is_none(),
                "{query}"
            );
        }
    }
}
