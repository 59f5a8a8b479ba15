//! Whose "I" a claim has. It is worked out when it is needed, so claims of any age have one.

use std::collections::BTreeMap;

use atodds_core::{
    records::{Actor, Claim},
    text::speaks_of_self,
};

use crate::{actors::person_of, store::Tx};

/// Returns the person that the claim is about, if it is one's own words about themselves.
pub fn speaker_of(tx: &Tx, claim: &Claim) -> Option<String> {
    let voice = claim.voice().filter(|_| speaks_of_self(&claim.text))?;
    person_of(tx, voice).ok()?
}

/// Whether two different people each speak of themselves, so that "I" means two things.
pub fn are_about_two_speakers(tx: &Tx, a: &Claim, b: &Claim) -> bool {
    a.voice() != b.voice()
        && speaker_of(tx, a).is_some_and(|one| speaker_of(tx, b).is_some_and(|other| one != other))
}

/// Whether any of the claims has the voice of someone other than the caller's person. If none has,
/// "I" can only be the user.
pub fn has_other_voices<'a>(
    tx: &Tx,
    caller: &Actor,
    claims: impl Iterator<Item = &'a Claim>,
) -> bool {
    let own = caller.operator.as_ref().unwrap_or(&caller.name);
    let voices: BTreeMap<&str, _> = claims
        .filter_map(Claim::voice)
        .map(|by| (by.name.as_str(), by))
        .collect();
    voices
        .into_values()
        .any(|by| person_of(tx, by).is_ok_and(|person| person.is_some_and(|person| person != *own)))
}
