//! Everything that answers "why was this pair flagged?".
//!
//! A text is split into [`facts`]. For each pair of facts that might be about one thing, the
//! [`rules`] look for a proof, a quick screen rates the shape of their difference, and the judge
//! reads the few that the screen lets through. Start at [`Plan::for_neighbours`]. What they miss is
//! left to a strong model, the [`reader`].
//!
//! Internal to atodds: nothing here is a stable interface.

mod ban;
mod calibration;
mod checkout_lines;
mod compare;
mod detector;
mod diff;
mod embedding;
pub mod expiry;
pub mod facts;
pub mod features;
mod fragment;
mod framing;
pub mod impact;
mod judging;
mod language;
pub mod negation;
mod pairing;
mod plan;
pub mod question;
pub mod reader;
pub mod recommendation;
pub mod remainder;
pub mod repeats;
pub mod rules;
pub mod scope;
mod screen;
mod skipped;
mod subject;
mod verdict;
pub mod wording;

pub use atodds_models::Opinion;
pub use ban::forbids;
pub use calibration::Crowd;
pub use checkout_lines::{CheckoutLines, wording_digest};
pub use detector::Detector;
pub use fragment::is_fragment;
pub use framing::{Framing, Setting};
pub use pairing::Pairing;
pub use plan::{Neighbour, Plan, Rank};
pub use skipped::{SkippedCheck, Step, add_skipped};
pub use subject::Subject;
pub use verdict::{Compared, Comparison, SAYS_THE_SAME, Verdict};
