//! Tells a running clock or an animation from a single change, by reading the page until it changes again.

use crate::error::Result;
use holdpoint_model::InputContext;
use regex::Regex;
use std::{collections::HashSet, sync::LazyLock, time::Duration};
use tokio::time::{Instant, sleep, timeout_at};

/// Longer than one tick of a countdown.
const SAMPLING_TIMEOUT: Duration = Duration::from_millis(1300);
const SAMPLING_INTERVAL: Duration = Duration::from_millis(100);

/// The times in `later` that `earlier` does not have.
fn find_new_times(earlier: &InputContext, later: &InputContext) -> Vec<String> {
    static TIME: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?-u)\d{1,2}(?::\d{1,2}){1,2}").expect("a valid pattern"));
    let collect_times = |input_context: &InputContext| -> HashSet<String> {
        let panels = input_context
            .side_panels
            .iter()
            .chain(&input_context.background)
            .flatten();
        let texts = input_context
            .summary
            .iter()
            .chain(panels)
            .chain([&input_context.context, &input_context.control.label]);
        texts
            .flat_map(|text| TIME.find_iter(text))
            .map(|time| time.as_str().to_owned())
            .collect()
    };
    collect_times(later)
        .difference(&collect_times(earlier))
        .cloned()
        .collect()
}

/// The ids of the graphics that `earlier` and `later` both have, with different contents.
fn find_redrawn_ids(earlier: &InputContext, later: &InputContext) -> Vec<String> {
    let redrawn = later.graphics.iter().filter(|new| {
        earlier
            .graphics
            .iter()
            .any(|old| old.id == new.id && old.digest != new.digest)
    });
    redrawn.map(|graphic| graphic.id.clone()).collect()
}

/// Reads the input context with `running_times` and `is_animated` set. It reads once if no time or graphic differs from `approved`.
pub(super) async fn sample_input_context<F>(
    approved: &InputContext,
    read: impl Fn() -> F,
) -> Result<InputContext>
where
    F: Future<Output = Result<InputContext>>,
{
    let deadline = Instant::now() + SAMPLING_TIMEOUT;
    let first = read().await?;
    let time_count = find_new_times(approved, &first).len();
    let graphic_count = find_redrawn_ids(approved, &first).len();
    let mut latest = first.clone();
    let mut animated_ids = HashSet::new();
    while latest.running_times.len() < time_count || animated_ids.len() < graphic_count {
        let read_later = async {
            sleep(SAMPLING_INTERVAL).await;
            read().await
        };
        let Ok(sample) = timeout_at(deadline, read_later).await else {
            break;
        };
        latest = sample?;
        latest.running_times = find_new_times(&first, &latest);
        // Only a graphic that already differed from `approved` has now changed twice.
        animated_ids.extend(
            find_redrawn_ids(&first, &latest)
                .into_iter()
                .filter(|id| find_redrawn_ids(approved, &first).contains(id)),
        );
    }
    for graphic in &mut latest.graphics {
        graphic.is_animated = animated_ids.contains(&graphic.id);
    }
    Ok(latest)
}
