//! Arithmetic on timestamps. Nothing here reads a clock.

use jiff::{SignedDuration, Timestamp};

/// The schema of a [`Timestamp`].
#[derive(schemars::JsonSchema)]
#[schemars(inline, description = "", extend("format" = "date-time"))]
pub struct Time(pub String);

/// Zero when the clock has gone back.
pub fn days_between(earlier: Timestamp, later: Timestamp) -> f64 {
    (later.as_second() - earlier.as_second()).max(0) as f64 / 86_400.0
}

pub fn days_before(time: Timestamp, days: u32) -> Timestamp {
    let earlier = time.as_millisecond() - i64::from(days) * 86_400_000;
    Timestamp::from_millisecond(earlier).unwrap_or(Timestamp::MIN)
}

pub fn after_seconds(time: Timestamp, seconds: u32) -> Timestamp {
    time.checked_add(SignedDuration::from_secs(seconds.into()))
        .unwrap_or(Timestamp::MAX)
}

/// The day in UTC, as 2026-03-01.
pub fn day(time: Timestamp) -> String {
    time.strftime("%Y-%m-%d").to_string()
}

/// The last day on which something holds that ends at this time.
pub fn last_day(end: Timestamp) -> String {
    day(end.checked_sub(SignedDuration::from_secs(1)).unwrap_or(end))
}
