//! Lists of origins.

use holdpoint_model::Origin;

/// The distinct origins of `urls`, without opaque ones such as that of `about:blank`.
pub(crate) fn collect_origins<'a>(urls: impl IntoIterator<Item = &'a str>) -> Vec<Origin> {
    let mut origins: Vec<_> = urls
        .into_iter()
        .map(Origin::from_url)
        .filter(|origin| origin.0 != "null")
        .collect();
    origins.sort();
    origins.dedup();
    origins
}

pub(crate) fn have_common_origin(first: &[Origin], second: &[Origin]) -> bool {
    first.iter().any(|origin| second.contains(origin))
}
