//! However much agents write, a confirmed claim is still compared and served.

use atodds_core::records::{ClaimStatus, Draft};

use crate::world::*;

#[test]
fn similar_claims_do_not_hide_a_confirmed_one_from_the_check() {
    for world in [World::new(), World::on_disk(REAL_MODELS.clone())] {
        world.says("ada", "We deploy the billing service on Fridays");
        for number in 0..20 {
            let text = format!("We never deploy the billing service on Fridays, v{number}?");
            world.writes("bot", question(&text));
        }
        world.says("bot", "We never deploy the billing service on Fridays");
        assert_eq!(world.statuses().last(), Some(&ClaimStatus::Held));
    }
}

#[test]
fn agents_claims_do_not_change_which_confirmed_ones_are_served() {
    let world = World::new();
    for number in 0..170 {
        let (topic, strength) = if number < 130 { ("garden", 90) } else { ("billing", 80) };
        let draft = question(&format!("Who owns {topic} x{number}?"));
        world.writes("ada", Draft { strength: Some(strength), ..draft });
    }
    let confirmed = || world.context(Some("billing"), 1_200).text.matches("billing x").count();
    let before = confirmed();
    for number in 0..30 {
        world.writes("bot", question(&format!("Who owns billing y{number}?")));
    }
    assert_eq!((before, confirmed()), (40, 40));
}
