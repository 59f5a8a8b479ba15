//! Webhooks and their outbox. An event is posted in the transaction that makes it, and a server
//! sends it later. Nothing here touches the network.

use atodds_core::{
    limits, named_enum,
    records::{About, Event, EventKind, Rule, TensionStatus, Time, Timestamp},
};
use base64::{Engine as _, prelude::BASE64_STANDARD};
use hmac::{Hmac, KeyInit, Mac};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sha2::Sha256;

use crate::{
    Engine, Error, Owner, Result,
    change::person_behind,
    store::{ADMIN_LOG, Access, Parcel},
    tokens::{after_seconds, random_bytes, sha256},
    views::{TensionView, Viewer},
};

/// Seconds before each further try: three days in all.
const RETRIES: [u32; 11] = [1, 5, 30, 300, 1_800, 7_200, 18_000, 36_000, 50_400, 72_000, 86_400];
/// No other server takes a delivery for this long.
const LEASE_SECONDS: u32 = 60;
const PROJECTS_PER_ROUND: usize = 32;
const SECRET_PREFIX: &str = "whsec_";
/// Writes under this name can change no claim.
const COURIER: Access = Access::Write { actor: "" };

named_enum!(#[derive(Default)] WebhookFormat {
    #[default]
    Json = "json",
    Slack = "slack",
});

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Webhook {
    pub id: String,
    pub url: String,
    pub format: WebhookFormat,
    /// It was made with a token for one project, and so may not reach the server's own network.
    pub public_only: bool,
    #[schemars(with = "Time")]
    pub created_at: Timestamp,
    /// Events that have yet to be delivered.
    pub waiting: u32,
    /// Events that were dropped after the last try.
    pub given_up: u32,
    /// Why the latest try failed, if it did.
    pub last_error: Option<String>,
}

/// The one time that a webhook's secret is seen.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct NewWebhook {
    #[serde(flatten)]
    pub webhook: Webhook,
    pub secret: String,
}

/// What a receiver is told.
#[derive(Serialize, JsonSchema)]
pub struct News {
    pub project: String,
    pub event: Event,
    /// As it stands when the message is sent. Null once it is deleted.
    pub tension: Option<TensionView>,
    /// The people behind the two sides.
    pub parties: Vec<String>,
}

pub struct Delivery {
    pub webhook: Webhook,
    pub news: News,
    secret: String,
    parcel: Parcel,
}

impl Delivery {
    /// The same on every try.
    pub fn id(&self) -> String {
        format!("msg_{}_{}", self.webhook.id, self.parcel.event)
    }

    /// The value of `webhook-signature`, by the Standard Webhooks specification.
    pub fn signature(&self, unix_time: i64, body: &str) -> Result<String> {
        let key = BASE64_STANDARD
            .decode(self.secret.trim_start_matches(SECRET_PREFIX))
            .map_err(Error::storage)?;
        let mac = Hmac::<Sha256>::new_from_slice(&key).map_err(Error::storage)?;
        let tag = mac.chain_update(format!("{}.{unix_time}.{body}", self.id())).finalize();
        Ok(format!("v1,{}", BASE64_STANDARD.encode(tag.into_bytes())))
    }
}

/// Whether an event is one that the parties to a dispute should hear of.
pub(crate) fn is_news(kind: EventKind, about: &About) -> bool {
    let is_open = |status: &Option<String>| status.as_deref() == Some(TensionStatus::Open.as_str());
    match kind {
        EventKind::TensionRaised => {
            is_open(&about.to) || about.detail.as_deref() == Some(Rule::HumanStands.as_str())
        }
        EventKind::TensionMooted | EventKind::TensionDeleted => is_open(&about.from),
        EventKind::TensionResolved | EventKind::TensionReopened | EventKind::ProposalFiled => true,
        _ => false,
    }
}

impl Owner<'_> {
    pub fn add_webhook(&self, url: &str, format: WebhookFormat) -> Result<NewWebhook> {
        limits::check_text("url", url, limits::LINE_CHARS)?;
        let tx = self.begin(self.write_access())?;
        let added = self.once_secretly(&tx, || {
            limits::check_count("webhooks", tx.webhooks()?.len() + 1, limits::WEBHOOKS)?;
            let secret = format!("{SECRET_PREFIX}{}", BASE64_STANDARD.encode(random_bytes()?));
            let webhook = Webhook {
                id: format!("w-{:.10}", sha256(&secret)),
                url: url.to_owned(),
                format,
                public_only: self.is_confined(),
                created_at: self.engine.now(),
                waiting: 0,
                given_up: 0,
                last_error: None,
            };
            tx.save_webhook(&webhook, &secret)?;
            self.log(&tx, EventKind::WebhookAdded, About::default().detail(&webhook.id))?;
            Ok(NewWebhook { webhook, secret })
        })?;
        tx.commit().map(|()| added)
    }

    pub fn webhooks(&self) -> Result<Vec<Webhook>> {
        Ok(self.begin(Access::Read)?.webhooks()?.into_iter().map(|(webhook, _)| webhook).collect())
    }

    /// What was waiting for it is dropped.
    pub fn remove_webhook(&self, id: &str) -> Result<Webhook> {
        let tx = self.begin(self.write_access())?;
        let (webhook, _) =
            tx.webhooks()?.into_iter().find(|(it, _)| it.id == id).ok_or_else(|| {
                Error::not_found("no webhook has that id")
                    .hint("`atodds webhook list` shows the ids")
            })?;
        tx.delete_webhook(id)?;
        self.log(&tx, EventKind::WebhookRemoved, About::default().detail(id))?;
        tx.commit().map(|()| webhook)
    }
}

impl Engine {
    /// Takes the next due event of up to `most` webhooks. `is_busy` gets a project and a webhook's id.
    pub fn take_deliveries(
        &self,
        most: usize,
        is_busy: impl Fn(&str, &str) -> bool,
    ) -> Result<Vec<Delivery>> {
        let now = self.now();
        let due = self
            .store
            .begin(ADMIN_LOG, Access::Read)?
            .projects_with_due_parcels(now, PROJECTS_PER_ROUND)?;
        let mut taken = Vec::new();
        for project in due {
            if taken.len() == most {
                break;
            }
            // A project that is being written to waits for the next round.
            let Ok(tx) = self.store.begin(&project, Access::Upkeep) else { continue };
            let (viewer, webhooks) = (Viewer::new(&tx, now)?, tx.webhooks()?);
            let free =
                tx.due_parcels(now)?.into_iter().filter(|it| !is_busy(&project, &it.webhook));
            for parcel in free.take(most - taken.len()) {
                let webhook = webhooks.iter().find(|(it, _)| it.id == parcel.webhook).cloned();
                let Some(((webhook, secret), event)) = webhook.zip(tx.event(parcel.event)?) else {
                    tx.drop_parcel(&parcel)?;
                    continue;
                };
                tx.put_off(&parcel, after_seconds(now, LEASE_SECONDS))?;
                taken.push(Delivery {
                    news: news(&viewer, &project, event)?,
                    webhook,
                    secret,
                    parcel,
                });
            }
            tx.commit()?;
        }
        Ok(taken)
    }

    pub fn finish_delivery(&self, delivery: &Delivery, failure: Option<String>) -> Result<()> {
        let tx = self.store.begin(&delivery.news.project, COURIER)?;
        let found = tx.webhooks()?.into_iter().find(|(it, _)| it.id == delivery.webhook.id);
        let Some((mut webhook, secret)) = found else { return Ok(()) };
        let parcel = Parcel { attempts: delivery.parcel.attempts + 1, ..delivery.parcel.clone() };
        match RETRIES.get(delivery.parcel.attempts as usize).filter(|_| failure.is_some()) {
            Some(&wait) => tx.put_off(&parcel, after_seconds(self.now(), wait))?,
            None => {
                webhook.given_up += u32::from(failure.is_some());
                tx.drop_parcel(&parcel)?;
            }
        }
        tx.save_webhook(&Webhook { last_error: failure, ..webhook }, &secret)?;
        tx.commit()
    }
}

fn news(viewer: &Viewer, project: &str, event: Event) -> Result<News> {
    let tx = viewer.tx;
    let mut parties = Vec::new();
    for side in event.about.claim.into_iter().chain(event.about.other_claim) {
        parties.extend(person_behind(tx, &tx.claim(side)?)?);
    }
    parties.dedup();
    let tension = event.about.tension.map(|id| tx.find_tension(id)).transpose()?.flatten();
    let tension = tension.map(|it| viewer.tension(it)).transpose()?;
    Ok(News { project: project.to_owned(), event, tension, parties })
}
