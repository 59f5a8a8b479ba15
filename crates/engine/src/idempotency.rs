//! Lets a write be sent again safely. The key commits with the write, so it holds across servers.

use atodds_core::{Error, Result, limits, records::days_before};
use serde::{Serialize, de::DeserializeOwned};

use crate::{
    Session,
    crypto::sha256,
    session::IdempotencyKey,
    store::{EarlierRequest, Tx},
};

const KEPT_DAYS: u32 = 1;

impl Session<'_> {
    /// The session's write happens once for this key. `request` is everything that it asks for.
    pub fn with_key(self, key: &str, request: &str) -> Result<Self> {
        limits::check_text("Idempotency-Key", key, limits::IDEMPOTENCY_KEY_CHARS)?;
        Ok(Self {
            key: Some(IdempotencyKey {
                key: sha256(key),
                request_digest: sha256(request),
            }),
            ..self
        })
    }

    /// Drops the key and the caution, for work that is done beside the write that was asked for.
    pub(crate) fn without_key(&self) -> Self {
        Self {
            key: None,
            caution: Default::default(),
            abandoned: None,
            ..self.clone()
        }
    }

    /// Runs `act`, or returns the reply that the first try got.
    pub(crate) fn once<T: Serialize + DeserializeOwned>(
        &self,
        tx: &Tx,
        act: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        self.run_once(tx, act, |reply| {
            serde_json::to_string(reply).unwrap_or_default()
        })
    }

    /// Works like `once`, but does not store the reply, which holds a secret.
    pub(crate) fn once_keeping_no_reply<T: DeserializeOwned>(
        &self,
        tx: &Tx,
        act: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        self.run_once(tx, act, |_| String::new())
    }

    fn run_once<T: DeserializeOwned>(
        &self,
        tx: &Tx,
        act: impl FnOnce() -> Result<T>,
        reply_to_store: impl FnOnce(&T) -> String,
    ) -> Result<T> {
        let Some(IdempotencyKey {
            key,
            request_digest,
        }) = &self.key
        else {
            return act();
        };
        let (actor, now) = (&self.actor.name, self.engine.now());
        match tx.earlier_request(actor, key, days_before(now, KEPT_DAYS))? {
            Some(earlier) if earlier.digest != *request_digest => Err(Error::wrong_state(
                "this Idempotency-Key was used for a different request",
            )
            .hint("use a new key for each write")),
            Some(earlier) => serde_json::from_str(&earlier.reply).map_err(|_| {
                Error::wrong_state("this write was done already, and its reply is not kept")
                    .hint("a reply is dropped if it holds a secret, and after a purge")
            }),
            None => {
                let reply = act()?;
                tx.add_request(
                    actor,
                    key,
                    &EarlierRequest {
                        digest: request_digest.clone(),
                        reply: reply_to_store(&reply),
                    },
                    now,
                )?;
                Ok(reply)
            }
        }
    }
}
