//! The timestamp format of exports.

use holdpoint_model::Millis;

/// Uses the system's time zone, with its offset. Empty if `timestamp` is out of range.
pub(super) fn format_timestamp(timestamp: Millis) -> String {
    let Ok(timestamp) = jiff::Timestamp::from_millisecond(timestamp as i64) else {
        return String::new();
    };
    let local_time = timestamp.to_zoned_datetime(jiff::tz::TimeZone::system());
    local_time.strftime("%F %T %:z").to_string()
}
