//! Sends what is due in the outbox.

use std::{
    io,
    sync::{
        Arc, Mutex, PoisonError,
        mpsc::{SyncSender, sync_channel},
    },
    thread,
    time::Duration,
};

use atodds_core::records::{EventKind, Time, Timestamp};
use atodds_engine::{
    Error, Result,
    webhooks::{Delivery, News, WebhookFormat},
};
use axum::http::Uri;
use schemars::JsonSchema;
use serde::Serialize;
use ureq::{
    config::Config,
    unversioned::{
        resolver::{DefaultResolver, ResolvedSocketAddrs, Resolver},
        transport::{DefaultConnector, NextTimeout},
    },
};

use super::{Server, slack};
use crate::address;

const SENDERS: usize = 8;
const TIMEOUT: Duration = Duration::from_secs(15);

/// The body of a webhook in the format `json`.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "WebhookMessage")]
pub struct Message<'a> {
    r#type: EventKind,
    #[schemars(with = "Time")]
    timestamp: Timestamp,
    data: &'a News,
}

pub struct Courier {
    server: &'static Server,
    senders: SyncSender<Delivery>,
}

impl Courier {
    pub fn start(server: &'static Server) -> Self {
        let (senders, deliveries) = sync_channel(0);
        let deliveries = Arc::new(Mutex::new(deliveries));
        for deliveries in std::iter::repeat_n(deliveries, SENDERS) {
            let next =
                move || deliveries.lock().unwrap_or_else(PoisonError::into_inner).recv().ok();
            thread::spawn(move || {
                std::iter::from_fn(next).for_each(|delivery| deliver(server, &delivery))
            });
        }
        Self { server, senders }
    }

    /// Returns whether anything was due.
    pub fn round(&self) -> Result<bool> {
        let due = self.server.engine.take_deliveries(SENDERS)?;
        let any = !due.is_empty();
        due.into_iter()
            .try_for_each(|delivery| self.senders.send(delivery).map_err(Error::storage))?;
        Ok(any)
    }
}

fn deliver(server: &Server, delivery: &Delivery) {
    let failure = send(delivery).err().map(|error| error.message);
    let result = if failure.is_some() { "failed" } else { "delivered" };
    server.metrics.deliveries.get_or_create(&vec![("result", result.to_owned())]).inc();
    // Not its URL, which for a chat service is a secret.
    tracing::info!(
        project = delivery.news.project,
        webhook = delivery.webhook.id,
        result,
        "webhook"
    );
    // If this fails, the lease runs out and the event is sent again.
    let _ = server.engine.finish_delivery(delivery, failure);
}

fn send(delivery: &Delivery) -> Result<()> {
    let (webhook, news) = (&delivery.webhook, &delivery.news);
    let body = match webhook.format {
        WebhookFormat::Json => serde_json::to_string(&Message {
            r#type: news.event.kind,
            timestamp: news.event.at,
            data: news,
        }),
        WebhookFormat::Slack => serde_json::to_string(&slack::message(news)),
    };
    let (body, now) = (body.map_err(Error::storage)?, Timestamp::now().as_second());
    let url = address::parse_url(&webhook.url)?;
    let mut config = atodds_models::http_config()
        .timeout_global(Some(TIMEOUT))
        .max_redirects(0)
        .http_status_as_error(false);
    // A proxy would resolve the name itself, past the guard.
    if webhook.public_only || address::is_loopback(&url) {
        config = config.proxy(None);
    }
    let guard = Guard { public_only: webhook.public_only };
    let response = ureq::Agent::with_parts(config.build(), DefaultConnector::default(), guard)
        .post(url)
        .content_type("application/json")
        .header("webhook-id", delivery.id())
        .header("webhook-timestamp", now)
        .header("webhook-signature", delivery.signature(now, &body)?)
        .send(&body)
        .map_err(Error::unavailable)?;
    match response.status() {
        status if status.is_success() => Ok(()),
        status => Err(Error::unavailable(format!("the receiver answered {status}"))),
    }
}

/// Checks the very addresses that will be connected to, so a name cannot change in between.
#[derive(Debug)]
struct Guard {
    public_only: bool,
}

impl Resolver for Guard {
    fn resolve(
        &self,
        uri: &Uri,
        config: &Config,
        timeout: NextTimeout,
    ) -> std::result::Result<ResolvedSocketAddrs, ureq::Error> {
        let found = DefaultResolver::default().resolve(uri, config, timeout)?;
        if found.iter().any(|it| !address::may_receive_webhooks(it.ip(), self.public_only)) {
            return Err(io::Error::other(
                "the host has an address that this webhook may not be sent to",
            )
            .into());
        }
        Ok(found)
    }
}
