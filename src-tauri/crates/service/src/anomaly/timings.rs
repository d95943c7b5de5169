//! The usual duration of a navigation to each route.

use holdpoint_model::{Millis, Origin};
use parking_lot::Mutex;
use std::collections::{HashMap, VecDeque};

const MAX_ROUTES: usize = 2_000;
const MAX_SAMPLES: usize = 9;
const MIN_SAMPLES: usize = 3;
/// A navigation is slow if it exceeds the median by both this factor and this margin.
const SLOW_FACTOR: Millis = 4;
const SLOW_MARGIN_MS: Millis = 2_000;

/// The latest durations for each route, newest first.
#[derive(Default)]
pub(crate) struct NavigationTimings(Mutex<HashMap<String, VecDeque<Millis>>>);

impl NavigationTimings {
    /// Records `duration` for the route of `url`. Returns the earlier median if `duration` is slow.
    pub(super) fn record_duration(&self, url: &str, duration: Millis) -> Option<Millis> {
        let mut routes = self.0.lock();
        if routes.len() >= MAX_ROUTES {
            routes.retain(|_, samples| samples.len() >= MIN_SAMPLES);
            // A route that is not visited again loses its samples, and is removed later.
            for samples in routes.values_mut() {
                samples.pop_front();
            }
        }
        let samples = routes.entry(compute_route_key(url)).or_default();
        let mut sorted = Vec::from(samples.clone());
        sorted.sort_unstable();
        samples.truncate(MAX_SAMPLES - 1);
        samples.push_front(duration);
        if sorted.len() < MIN_SAMPLES {
            return None;
        }
        let median = sorted[sorted.len() / 2];
        (duration > median * SLOW_FACTOR && duration > median + SLOW_MARGIN_MS).then_some(median)
    }
}

fn compute_route_key(url: &str) -> String {
    let path = url::Url::parse(url)
        .map(|url| url.path().to_owned())
        .unwrap_or_default();
    format!(
        "{}{}",
        Origin::from_url(url),
        holdpoint_gate::normalize_route(&path)
    )
}

#[cfg(test)]
mod tests {
    use super::NavigationTimings;

    #[test]
    fn only_a_navigation_far_slower_than_the_median_of_its_route_is_reported() {
        let timings = NavigationTimings::default();
        for order in 1..=3 {
            assert_eq!(
                timings.record_duration(&format!("https://shop.example/orders/{order}"), 100),
                None
            );
            assert_eq!(
                timings.record_duration("https://shop.example/report", 3_000),
                None
            );
        }
        assert_eq!(
            timings.record_duration("https://shop.example/orders/4", 900),
            None
        );
        assert_eq!(
            timings.record_duration("https://shop.example/report", 6_000),
            None
        );
        assert_eq!(
            timings.record_duration("https://other.example/orders/4", 6_000),
            None
        );
        assert_eq!(
            timings.record_duration("https://shop.example/orders/5?tab=2", 6_000),
            Some(100)
        );
    }
}
