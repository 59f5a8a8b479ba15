use atodds_core::records::{Timestamp, last_day};
use atodds_detect::expiry::{end_in, parse_end};

/// A Wednesday.
fn now() -> Timestamp {
    "2027-03-10T15:00Z".parse().unwrap()
}

#[test]
fn a_text_ends_only_on_a_day_that_it_plainly_names() {
    for (text, day) in [
        ("The branch is frozen until 2 April", Some("2027-04-02")),
        (
            "Use the spare runner until March 3rd, 2026",
            Some("2026-03-03"),
        ),
        ("Keep the banner up through 2027-06-01", Some("2027-06-01")),
        ("Oona is travelling till Saturday", Some("2027-03-13")),
        (
            "Mute the disk alert for the next three weeks",
            Some("2027-03-31"),
        ),
        (
            "The discount lasts until the end of May 2027",
            Some("2027-05-31"),
        ),
        ("We hosted it ourselves until 4 June 2025", None),
        ("Retry until it passes", None),
        ("The lab is closed until 03/04", None),
        ("The lab is closed until next Monday", None),
        ("The lab is closed until Wednesday", None),
        ("The lab is closed until 1 March", None),
        ("Support is staffed Monday through Friday", None),
        ("Timesheets stay open until Friday each week", None),
        ("Use v1 until 2 April, then v2", None),
        ("Run `sleep until 2 April`", None),
        ("It is open until 31 February 2028", None),
    ] {
        let found = end_in(text, now()).map(|end| last_day(end.at));
        assert_eq!(found.as_deref(), day, "{text}");
    }
}

#[test]
fn a_typed_end_is_a_day_a_span_or_a_time() {
    for (typed, day) in [
        ("2027-05-01", Some("2027-05-01")),
        ("Friday", Some("2027-03-12")),
        ("2 weeks", Some("2027-03-24")),
        ("2027-05-01T12:00:00+02:00", Some("2027-05-01")),
        ("5/1/27", None),
        ("Friday or so", None),
    ] {
        assert_eq!(
            parse_end(typed, now()).map(last_day).as_deref(),
            day,
            "{typed}"
        );
    }
}
