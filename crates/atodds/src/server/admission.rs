//! Who is let in, how often, and how many may wait for the judge.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, PoisonError, Weak},
    time::{Duration, Instant},
};

use atodds_engine::{Code, Credential, Error, Result, Session};
use axum::http::{HeaderMap, header};
use percent_encoding::percent_decode;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::{Server, blocking, observe};
use crate::remote::{AGENT_HEADER, PROJECT_HEADER};

pub const DEFAULT_QUEUE: u16 = 64;
/// Fewer than the store has connections, so that reads always find one.
const WORKERS: usize = 6;
/// A project's writes commit one at a time, so more would only keep other projects waiting.
const WORKERS_PER_PROJECT: usize = 2;
const BURST: Duration = Duration::from_secs(2);

pub fn header_text(headers: &HeaderMap, name: &str) -> Result<Option<String>> {
    let text = |value: &header::HeaderValue| {
        percent_decode(value.as_bytes()).decode_utf8().map(String::from)
    };
    headers
        .get(name)
        .map(text)
        .transpose()
        .map_err(|_| Error::invalid(format!("the header {name} is not UTF-8")))
}

impl Server {
    /// From the bearer token. With a `marker`, the caller must be an agent.
    pub async fn admit(
        &'static self,
        headers: &HeaderMap,
        marker: Option<&str>,
    ) -> Result<Session<'static>> {
        let bearer =
            headers.get(header::AUTHORIZATION).and_then(|it| it.to_str().ok()?.split_once(' '));
        let token = bearer
            .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
            .map(|(_, it)| it.to_owned());
        let token = token.ok_or_else(|| {
            Error::unauthenticated("the request has no token")
                .hint("send `Authorization: Bearer TOKEN`")
        })?;
        let marker = marker.map(str::to_owned).or(header_text(headers, AGENT_HEADER)?);
        let project = header_text(headers, PROJECT_HEADER)?;
        let session = blocking(move || {
            let credential = match &marker {
                Some(marker) => Credential::AgentToken { token: &token, marker },
                None => Credential::Token(&token),
            };
            self.engine.session(&credential, project.as_deref())
        });
        self.count_in(session.await?)
    }

    /// Counts a request against its token's rate, and names its caller in the log.
    pub fn count_in(&self, session: Session<'static>) -> Result<Session<'static>> {
        observe::note_caller(&session);
        session.token().map_or(Ok(()), |token| self.rate_limit.take(&token.id)).map(|()| session)
    }

    /// Runs work that may need the judge, once it has waited its turn.
    pub async fn queued<T: Send + 'static>(
        &self,
        project: &str,
        work: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let turn = self.queue.turn(project).await?;
        // The turn is held by the work, which goes on even if the client hangs up.
        blocking(move || (work(), turn).0).await
    }
}

pub struct RateLimit {
    per_second: u32,
    /// For each token, the time by which its requests so far would have come at the steady rate.
    due: Mutex<HashMap<String, Instant>>,
}

impl RateLimit {
    pub fn new(per_second: u32) -> Self {
        Self { per_second, due: Mutex::default() }
    }

    fn take(&self, token: &str) -> Result<()> {
        let Some(interval) = Duration::from_secs(1).checked_div(self.per_second) else {
            return Ok(());
        };
        let (mut due, now) =
            (self.due.lock().unwrap_or_else(PoisonError::into_inner), Instant::now());
        if due.len() == due.capacity() {
            due.retain(|_, time| *time > now);
        }
        let time = due.entry(token.to_owned()).or_insert(now);
        let next = now.max(*time) + interval;
        if next > now + BURST {
            let message =
                format!("the token is over the limit of {} requests a second", self.per_second);
            return Err(Error::new(Code::Busy, message).hint("try again after Retry-After seconds"));
        }
        *time = next;
        Ok(())
    }
}

pub struct Queue {
    size: usize,
    places: Arc<Semaphore>,
    workers: Arc<Semaphore>,
    projects: Mutex<HashMap<String, Weak<Semaphore>>>,
}

impl Queue {
    pub fn new(size: usize) -> Self {
        let (places, workers) = (Arc::new(Semaphore::new(size)), Arc::new(Semaphore::new(WORKERS)));
        Self { size, places, workers, projects: Mutex::default() }
    }

    /// Running and waiting.
    pub fn length(&self) -> usize {
        self.size - self.places.available_permits()
    }

    fn of_project(&self, project: &str) -> Arc<Semaphore> {
        let mut projects = self.projects.lock().unwrap_or_else(PoisonError::into_inner);
        projects.retain(|_, workers| workers.strong_count() > 0);
        let known = projects.get(project).and_then(Weak::upgrade);
        let workers = known.unwrap_or_else(|| Arc::new(Semaphore::new(WORKERS_PER_PROJECT)));
        projects.insert(project.to_owned(), Arc::downgrade(&workers));
        workers
    }

    async fn turn(&self, project: &str) -> Result<[OwnedSemaphorePermit; 3]> {
        let place = self.places.clone().try_acquire_owned().map_err(|_| {
            Error::new(Code::Busy, format!("the queue of {} writes is full", self.size))
                .hint("nothing was written; try again after Retry-After seconds")
        })?;
        // Each request of the project holds its workers. A quarter of the queue is left for others.
        let (workers, share) = (self.of_project(project), self.size - self.size / 4);
        if Arc::strong_count(&workers) > share {
            return Err(Error::new(Code::Busy, format!("the project has {share} writes waiting"))
                .hint("nothing was written; try again after Retry-After seconds"));
        }
        let own = workers.acquire_owned().await.map_err(Error::unavailable)?;
        Ok([place, own, self.workers.clone().acquire_owned().await.map_err(Error::unavailable)?])
    }
}
