//! Tests tokens that end, writes that are sent twice, and projects that are erased.

use atodds_core::{
    Code,
    records::{ClaimId, Draft, Outcome, WebhookFormat, times_said},
};
use atodds_engine::{Credential, Purge, TokenTerms};

use crate::world::*;

fn bound_for(seconds: Option<u32>) -> TokenTerms {
    TokenTerms {
        bind: true,
        seconds,
    }
}

#[test]
fn a_token_ends_at_its_time() {
    let world = World::in_memory();
    let session = |token: &str| world.engine.session(&Credential::Token(token), None);
    let ada = world.as_("ada");
    let owner = ada.owner("").unwrap();
    let brief = owner.create_token("rea", bound_for(Some(86_400))).unwrap();
    session(&brief.token).unwrap();
    world.wait_days(1);
    refused(session(&brief.token), Code::Unauthenticated, "expired");
    refused(
        owner.create_token("ben", bound_for(Some(0))),
        Code::InvalidInput,
        "`expiresIn`",
    );
}

#[test]
fn an_agents_token_ends_with_its_persons() {
    let world = World::in_memory();
    let session = |token: &str| world.engine.session(&Credential::Token(token), None);
    let ada = world.as_("ada");
    let owner = ada.owner("").unwrap();
    let [brief, lasting] =
        [Some(86_400), None].map(|seconds| owner.create_token("rea", bound_for(seconds)).unwrap());
    let [of_brief, of_lasting] = [&brief, &lasting].map(|issued| {
        session(&issued.token)
            .unwrap()
            .person("")
            .unwrap()
            .agent_token()
            .unwrap()
    });
    let agent = session(&of_lasting.token).unwrap();
    assert!(agent.is_confined() && agent.require_writer().is_err() && agent.person("").is_err());

    world.wait_days(1);
    refused(session(&of_brief.token), Code::Unauthenticated, "expired");
    session(&of_lasting.token).unwrap();
    owner.revoke_token(&lasting.token_id).unwrap();
    refused(session(&of_lasting.token), Code::Unauthenticated, "revoked");
}

#[test]
fn a_key_makes_a_write_happen_once_for_a_day() {
    let world = World::new();
    let send = |name, request| {
        let receipts = world
            .as_(name)
            .with_key("k", request)?
            .remember(&[Draft::new("The zebra sleeps")]);
        receipts.map(|receipts| serde_json::to_string(&receipts).unwrap())
    };
    assert_eq!(send("bot", "one").unwrap(), send("bot", "one").unwrap());
    refused(
        send("bot", "another"),
        Code::WrongState,
        "different request",
    );
    assert_eq!(times_said(&world.claim(1).sources), 1);
    send("bot2", "one").unwrap();
    world.wait_days(2);
    send("bot", "one").unwrap();
    assert_eq!(times_said(&world.claim(1).sources), 3);

    world
        .as_("ada")
        .person("")
        .unwrap()
        .purge(ClaimId(1), Purge::default())
        .unwrap();
    refused(send("bot", "one"), Code::WrongState, "done already");
    assert!(!world.stores("zebra"));
}

#[test]
fn an_end_users_tokens_are_confined_to_their_project() {
    let world = World::new();
    let ada = world.in_project("ada", Some("user-mira"));
    let owner = ada.owner("").unwrap();
    let tokens = owner.user_tokens(60, true).unwrap();
    let session = |token: &str| world.engine.session(&Credential::Token(token), None);
    let agent = session(&tokens.agent.token).unwrap();
    let person = session(&tokens.person.token).unwrap();
    refused(
        person.person("").unwrap().agent_token(),
        Code::Forbidden,
        "an end user",
    );
    refused(
        agent.in_project("default"),
        Code::Forbidden,
        "for the project user-mira",
    );
    refused(
        owner.create_token("end-user", TokenTerms::default()),
        Code::InvalidInput,
        "bound to a project",
    );
}

#[test]
fn deleting_a_project_erases_all_of_it_and_nothing_else() {
    let world = World::on_disk(REAL_MODELS.clone());
    world.dispute();
    world.settles(T1, Outcome::AWins);
    let (kept, ada) = (world.export(), world.in_project("ada", Some("user-mira")));
    let owner = ada.owner("").unwrap();
    let tokens = owner.user_tokens(60, true).unwrap();
    owner
        .add_webhook("http://127.0.0.1/zebra", WebhookFormat::Json)
        .unwrap();
    let session = |token: &str| world.engine.session(&Credential::Token(token), None);
    let agent = session(&tokens.agent.token).unwrap();
    let said = ["I feed the zebra", "I never feed the zebra"].map(|text| Draft {
        relayed: true,
        ..Draft::new(text)
    });
    agent
        .clone()
        .with_key("k", "")
        .unwrap()
        .remember(&said)
        .unwrap();
    assert_eq!(
        session(&tokens.person.token)
            .unwrap()
            .inbox(10, None)
            .unwrap()
            .total,
        1
    );
    assert!(world.stores("zebra") && world.stores("user-mira"));

    owner.delete_project().unwrap();
    refused(
        owner.user_tokens(60, false),
        Code::NotFound,
        "no such project",
    );
    refused(agent.remember(&said), Code::Unauthenticated, "revoked");
    refused(
        session(&tokens.person.token),
        Code::Unauthenticated,
        "unknown",
    );
    assert!(!world.stores("zebra") && !world.stores("user-mira"));
    assert_eq!(world.export(), kept);

    ada.remember(&[Draft::new("Lunch is at noon")]).unwrap();
    assert_eq!(ada.recall("midday meal", 5, None).unwrap().results.len(), 1);
}

#[test]
fn a_failing_webhook_is_tried_for_days_and_then_given_up() {
    let world = World::in_memory();
    let ada = world.as_("ada");
    let owner = ada.owner("").unwrap();
    owner
        .add_webhook("http://127.0.0.1/", WebhookFormat::Json)
        .unwrap();
    world
        .as_("ben")
        .check(&[FRIDAYS, NEVER_FRIDAYS].map(Draft::new))
        .unwrap();
    assert_eq!(owner.webhooks().unwrap()[0].waiting, 0);
    world.dispute();
    let mut tries = 0;
    while let Some(delivery) = world.engine.take_deliveries(1, |_, _| false).unwrap().pop() {
        assert_eq!(delivery.news.parties, ["ada", "ben"]);
        assert!(
            world
                .engine
                .take_deliveries(1, |_, _| false)
                .unwrap()
                .is_empty(),
            "it is leased"
        );
        world
            .engine
            .finish_delivery(
                &delivery,
                Some(atodds_core::Error::unavailable("refused").into()),
            )
            .unwrap();
        world.wait_days(1);
        tries += 1;
    }
    let webhook = owner.webhooks().unwrap().remove(0);
    assert_eq!((tries, webhook.waiting, webhook.given_up), (12, 0, 1));
}
