//! Sends what is due in the outbox.

use std::{
    collections::HashSet,
    io,
    sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError},
    thread,
    time::Duration,
};

use atodds_api::{address, http_config};
use atodds_core::{
    Error, Result,
    records::{EventKind, Time, Timestamp, WebhookFormat},
};
use atodds_engine::{
    views::News,
    webhooks::{Delivery, Failure},
};
use axum::http::{StatusCode, Uri, header};
use schemars::JsonSchema;
use serde::Serialize;
use ureq::{
    config::Config,
    unversioned::{
        resolver::{DefaultResolver, ResolvedSocketAddrs, Resolver},
        transport::{DefaultConnector, NextTimeout},
    },
};

use super::slack;
use crate::state::Server;

/// Slack takes about one message a second.
const SLACK_PAUSE: Duration = Duration::from_secs(1);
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

pub struct WebhookSender {
    server: &'static Server,
    in_flight: Arc<InFlight>,
}

#[derive(Default)]
struct InFlight {
    /// The project and id of each webhook that is being sent to. Each has one send at a time, so
    /// a receiver that hangs holds up no other.
    webhooks: Mutex<HashSet<(String, String)>>,
    ended: Condvar,
}

impl InFlight {
    fn webhooks(&self) -> MutexGuard<'_, HashSet<(String, String)>> {
        self.webhooks.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl WebhookSender {
    pub fn new(server: &'static Server) -> Self {
        Self {
            server,
            in_flight: Arc::default(),
        }
    }

    /// Leases only what can be sent at once. Returns whether there may be more to do.
    pub fn round(&self) -> Result<bool> {
        let mut busy = self.in_flight.webhooks();
        let due = self
            .server
            .engine
            .take_deliveries(SENDERS - busy.len(), |project, webhook| {
                busy.contains(&(project.to_owned(), webhook.to_owned()))
            })?;
        for delivery in due {
            let key = (delivery.news.project.clone(), delivery.webhook.id.clone());
            let server = self.server;
            let in_flight = self.in_flight.clone();
            let own_key = key.clone();
            let sending = thread::Builder::new().spawn(move || {
                deliver(server, &delivery);
                in_flight.webhooks().remove(&own_key);
                in_flight.ended.notify_one();
            });
            sending.map_err(Error::unavailable)?;
            busy.insert(key);
        }
        if busy.is_empty() {
            return Ok(false);
        }
        drop(
            self.in_flight
                .ended
                .wait_timeout(busy, Duration::from_secs(1)),
        );
        Ok(true)
    }
}

fn deliver(server: &Server, delivery: &Delivery) {
    let failure = send(delivery).err();
    let result = if failure.is_some() {
        "failed"
    } else {
        "delivered"
    };
    server
        .metrics
        .deliveries
        .get_or_create(&vec![("result", result.to_owned())])
        .inc();
    // The URL is not logged, since for a chat service it is a secret.
    tracing::info!(
        project = delivery.news.project,
        webhook = delivery.webhook.id,
        result,
        "webhook"
    );
    // If this fails, the lease runs out and the event is sent again.
    let _ = server.engine.finish_delivery(delivery, failure);
    if delivery.webhook.format == WebhookFormat::Slack {
        thread::sleep(SLACK_PAUSE);
    }
}

fn send(delivery: &Delivery) -> std::result::Result<(), Failure> {
    let (webhook, news) = (&delivery.webhook, &delivery.news);
    let body = match webhook.format {
        WebhookFormat::Json => serde_json::to_string(&Message {
            r#type: news.event.kind(),
            timestamp: news.event.at,
            data: news,
        }),
        WebhookFormat::Slack => serde_json::to_string(&slack::message(news)),
    };
    let body = body.map_err(Error::internal)?;
    let now = Timestamp::now().as_second();
    let url = address::parse_url(&webhook.url)?;
    let mut config = http_config()
        .timeout_global(Some(TIMEOUT))
        .max_redirects(0)
        .http_status_as_error(false);
    // A proxy would resolve the name itself, past the guard.
    if webhook.public_only || address::is_loopback(&url) {
        config = config.proxy(None);
    }
    let resolver = GuardedResolver {
        public_only: webhook.public_only,
    };
    let response = ureq::Agent::with_parts(config.build(), DefaultConnector::default(), resolver)
        .post(url)
        .content_type("application/json")
        .header("webhook-id", delivery.id())
        .header("webhook-timestamp", now)
        .header("webhook-signature", delivery.signature(now, &body)?)
        .send(&body)
        .map_err(Error::unavailable)?;
    let status = response.status();
    if !status.is_success() {
        let asked = response.headers().get(header::RETRY_AFTER);
        return Err(Failure {
            cause: format!("the receiver answered {status}"),
            wait: asked.and_then(|seconds| seconds.to_str().ok()?.parse().ok()),
            is_final: status == StatusCode::GONE,
        });
    }
    Ok(())
}

/// Checks the very addresses that will be connected to, so a name cannot change in between.
#[derive(Debug)]
struct GuardedResolver {
    public_only: bool,
}

impl Resolver for GuardedResolver {
    fn resolve(
        &self,
        uri: &Uri,
        config: &Config,
        timeout: NextTimeout,
    ) -> std::result::Result<ResolvedSocketAddrs, ureq::Error> {
        let found = DefaultResolver::default().resolve(uri, config, timeout)?;
        if found
            .iter()
            .any(|socket| !address::may_receive_webhooks(socket.ip(), self.public_only))
        {
            return Err(io::Error::other(
                "the host has an address that this webhook may not be sent to",
            )
            .into());
        }
        Ok(found)
    }
}
