//! Webhooks and their outbox. An event is posted in the transaction that makes it, and a server
//! sends it later. Nothing here touches the network.

use atodds_core::{
    Error, NextStep, Result, limits,
    records::{Action, Event, Webhook, WebhookFormat, after_seconds},
};
use base64::{Engine as _, prelude::BASE64_STANDARD};
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

use crate::{
    Engine, Owner,
    actors::person_behind,
    crypto::{random_bytes, sha256},
    store::{ADMIN_LOG, Access, PendingDelivery, Tx},
    viewer::Viewer,
    views::{NewWebhook, News},
};

/// Seconds before each further try: three days in all.
const RETRIES: [u32; 11] = [
    1, 5, 30, 300, 1_800, 7_200, 18_000, 36_000, 50_400, 72_000, 78_000,
];
const LONGEST_ASKED_WAIT: u32 = 3_600;
/// No other server takes a delivery for this long.
const LEASE_SECONDS: u32 = 60;
const PROJECTS_PER_ROUND: usize = 32;
const SECRET_PREFIX: &str = "whsec_";
/// Writes under this name can change no claim.
const SENDER_ACCESS: Access = Access::write("");

pub struct Delivery {
    pub webhook: Webhook,
    pub news: News,
    secret: String,
    pending: PendingDelivery,
}

pub struct Failure {
    pub cause: String,
    /// The receiver has asked for this many seconds before the next message.
    pub wait: Option<u32>,
    /// The receiver has said that it takes no more messages.
    pub is_final: bool,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self {
            cause: error.message,
            wait: None,
            is_final: false,
        }
    }
}

impl Delivery {
    /// Returns the message's id, which is the same on every try.
    pub fn id(&self) -> String {
        format!("msg_{}_{}", self.webhook.id, self.pending.event)
    }

    /// Returns the value of `webhook-signature`, by the Standard Webhooks specification.
    pub fn signature(&self, unix_time: i64, body: &str) -> Result<String> {
        let key = BASE64_STANDARD
            .decode(self.secret.trim_start_matches(SECRET_PREFIX))
            .map_err(Error::storage)?;
        let mac = Hmac::<Sha256>::new_from_slice(&key).map_err(Error::storage)?;
        let tag = mac
            .chain_update(format!("{}.{unix_time}.{body}", self.id()))
            .finalize();
        Ok(format!("v1,{}", BASE64_STANDARD.encode(tag.into_bytes())))
    }
}

fn find_webhook(tx: &Tx, id: &str) -> Result<Webhook> {
    let mut webhooks = tx.webhooks()?.into_iter().map(|(webhook, _)| webhook);
    webhooks
        .find(|webhook| webhook.id == id)
        .ok_or_else(|| Error::not_found("no webhook has that id").hint(NextStep::ListWebhooks))
}

impl Owner<'_> {
    pub fn add_webhook(&self, url: &str, format: WebhookFormat) -> Result<NewWebhook> {
        limits::check_text("url", url, limits::LINE_CHARS)?;
        let tx = self.begin(self.write_access())?;
        let added = self.once_keeping_no_reply(&tx, || {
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
                last_tried_at: None,
            };
            tx.save_webhook(&webhook, &secret)?;
            self.log(
                &tx,
                Action::WebhookAdded {
                    id: webhook.id.clone(),
                },
            )?;
            Ok(NewWebhook { webhook, secret })
        })?;
        tx.commit().map(|()| added)
    }

    pub fn webhooks(&self) -> Result<Vec<Webhook>> {
        Ok(self
            .begin(Access::Read)?
            .webhooks()?
            .into_iter()
            .map(|(webhook, _)| webhook)
            .collect())
    }

    /// Queues a test message for this webhook alone. It is tried once.
    pub fn test_webhook(&self, id: &str) -> Result<Webhook> {
        let tx = self.begin(self.write_access())?;
        let webhook = self.once(&tx, || {
            find_webhook(&tx, id)?;
            let event = self.log(&tx, Action::WebhookTested { id: id.to_owned() })?;
            tx.post_to(id, event, self.engine.now())?;
            find_webhook(&tx, id)
        })?;
        tx.commit().map(|()| webhook)
    }

    /// Removes the webhook, and drops the events that were waiting for it.
    pub fn remove_webhook(&self, id: &str) -> Result<Webhook> {
        let tx = self.begin(self.write_access())?;
        let webhook = find_webhook(&tx, id)?;
        tx.delete_webhook(id)?;
        self.log(&tx, Action::WebhookRemoved { id: id.to_owned() })?;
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
            .projects_with_due_deliveries(now, PROJECTS_PER_ROUND)?;
        let mut taken = Vec::new();
        for project in due {
            if taken.len() == most {
                break;
            }
            // A project that is being written to waits for the next round.
            let Ok(tx) = self.store.begin(&project, Access::Upkeep) else {
                continue;
            };
            let (viewer, webhooks) = (Viewer::new(&tx, now)?, tx.webhooks()?);
            let free = tx
                .due_deliveries(now)?
                .into_iter()
                .filter(|pending| !is_busy(&project, &pending.webhook));
            for pending in free.take(most - taken.len()) {
                let webhook = webhooks
                    .iter()
                    .find(|(webhook, _)| webhook.id == pending.webhook)
                    .cloned();
                let Some(((webhook, secret), event)) = webhook.zip(tx.event(pending.event)?) else {
                    tx.drop_delivery(&pending)?;
                    continue;
                };
                tx.put_off(&pending, after_seconds(now, LEASE_SECONDS))?;
                taken.push(Delivery {
                    news: news(&viewer, &project, event)?,
                    webhook,
                    secret,
                    pending,
                });
            }
            tx.commit()?;
        }
        Ok(taken)
    }

    pub fn finish_delivery(&self, delivery: &Delivery, failure: Option<Failure>) -> Result<()> {
        let tx = self.store.begin(&delivery.news.project, SENDER_ACCESS)?;
        let found = tx
            .webhooks()?
            .into_iter()
            .find(|(webhook, _)| webhook.id == delivery.webhook.id);
        let Some((mut webhook, secret)) = found else {
            return Ok(());
        };
        let pending = PendingDelivery {
            attempts: delivery.pending.attempts + 1,
            ..delivery.pending.clone()
        };
        let is_test = matches!(delivery.news.event.action, Action::WebhookTested { .. });
        let next_wait = RETRIES.get(delivery.pending.attempts as usize);
        match (&failure, next_wait) {
            (None, _) => tx.drop_delivery(&pending)?,
            _ if is_test => tx.drop_delivery(&pending)?,
            (
                Some(Failure {
                    is_final: false,
                    wait: asked,
                    ..
                }),
                Some(&wait),
            ) => {
                // Up to a tenth more keeps the messages that failed together from coming back together.
                let jitter = u32::from(random_bytes()?[0]) * (wait / 10) / 256;
                tx.put_off(&pending, after_seconds(self.now(), wait + jitter))?;
                if let Some(asked) = asked {
                    tx.put_off_all(
                        &webhook.id,
                        after_seconds(self.now(), LONGEST_ASKED_WAIT.min(*asked)),
                    )?;
                }
            }
            _ => {
                webhook.given_up += 1;
                tx.drop_delivery(&pending)?;
            }
        }
        tx.save_webhook(
            &Webhook {
                last_error: failure.map(|failure| failure.cause),
                last_tried_at: Some(self.now()),
                ..webhook
            },
            &secret,
        )?;
        tx.commit()
    }
}

fn news(viewer: &Viewer, project: &str, event: Event) -> Result<News> {
    let tx = viewer.tx;
    let mut parties = Vec::new();
    for side in event.action.claims() {
        parties.extend(person_behind(tx, &tx.claim(side)?)?);
    }
    parties.dedup();
    let tension = event
        .action
        .tension()
        .map(|id| tx.find_tension(id))
        .transpose()?
        .flatten();
    let tension = tension.map(|tension| viewer.tension(tension)).transpose()?;
    Ok(News {
        project: project.to_owned(),
        event,
        tension,
        parties,
    })
}
