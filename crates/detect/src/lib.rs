//! Everything that answers "why was this pair flagged?".
//!
//! A text is split into [`facts`]. For each pair of facts that might be about one thing, the
//! [`rules`] look for a proof, a quick screen rates the shape of their difference, and the judge
//! reads the few that the screen lets through. Start at [`Detector::plans`].
//!
//! Internal to atodds: nothing here is a stable interface.

mod calibration;
mod compare;
mod detector;
mod diff;
pub mod facts;
pub mod features;
pub mod impact;
mod judging;
mod language;
pub mod negation;
mod pairing;
mod plan;
pub mod question;
pub mod recommendation;
pub mod remainder;
pub mod rules;
pub mod scope;
mod screen;
mod second_opinion;
mod subject;
mod verdict;
pub mod wording;

pub use calibration::Crowd;
pub use compare::Compared;
pub use detector::{Detector, SkippedCheck, Step, add_skipped};
pub use pairing::{Pairing, Setting};
pub use plan::{Neighbour, Plan, Rank};
pub use subject::{Subject, cosine};
pub use verdict::{Comparison, SAYS_THE_SAME, Verdict};
