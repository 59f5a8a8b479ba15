//! Where work waits for the judge. It is bounded, and no one project can fill it.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, PoisonError, Weak},
    time::{Duration, Instant},
};

use atodds_core::{Code, Error, Result};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

pub const DEFAULT_QUEUE: u16 = 64;
/// There are fewer workers than a store has connections by default, so reads always find one.
const WORKERS: usize = 6;
/// A project's writes commit one at a time, so more would only keep other projects waiting.
const WORKERS_PER_PROJECT: usize = 2;
const LONGEST_WAIT: Duration = Duration::from_secs(60);

/// Runs work off the async threads. The engine blocks, so every call to it goes through this.
pub async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    let done = tokio::task::spawn_blocking(work).await;
    done.unwrap_or_else(|_| Err(Error::internal("the request failed inside the server")))
}

pub struct Queue {
    size: usize,
    places: Arc<Semaphore>,
    workers: Arc<Semaphore>,
    projects: Mutex<HashMap<String, Weak<Semaphore>>>,
}

impl Queue {
    pub fn new(size: usize) -> Self {
        Self {
            size,
            places: Arc::new(Semaphore::new(size)),
            workers: Arc::new(Semaphore::new(WORKERS)),
            projects: Mutex::default(),
        }
    }

    /// Runs work that may need the judge, once it has waited its turn. It is told how long that took.
    pub async fn run<T: Send + 'static>(
        &self,
        project: &str,
        work: impl FnOnce(Duration) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let arrived = Instant::now();
        let turn = tokio::time::timeout(LONGEST_WAIT, self.turn(project))
            .await
            .map_err(|_| {
                Error::new(Code::Busy, "the write has waited a minute for its turn")
                    .hint("nothing was written; try again after Retry-After seconds")
            })??;
        // The turn is held by the work, which goes on even if the client hangs up.
        blocking(move || {
            let done = work(arrived.elapsed());
            drop(turn);
            done
        })
        .await
    }

    /// Counts the requests that are running or waiting.
    pub fn length(&self) -> usize {
        self.size - self.places.available_permits()
    }

    fn project_workers(&self, project: &str) -> Arc<Semaphore> {
        let mut projects = self.projects.lock().unwrap_or_else(PoisonError::into_inner);
        projects.retain(|_, workers| workers.strong_count() > 0);
        let known = projects.get(project).and_then(Weak::upgrade);
        let workers = known.unwrap_or_else(|| Arc::new(Semaphore::new(WORKERS_PER_PROJECT)));
        projects.insert(project.to_owned(), Arc::downgrade(&workers));
        workers
    }

    async fn turn(&self, project: &str) -> Result<[OwnedSemaphorePermit; 3]> {
        let place = self.places.clone().try_acquire_owned().map_err(|_| {
            Error::new(
                Code::Busy,
                format!("the queue of {} writes is full", self.size),
            )
            .hint("nothing was written; try again after Retry-After seconds")
        })?;
        // Each of the project's requests holds a reference to its workers, so the references count
        // them. A quarter of the queue is left for other projects.
        let workers = self.project_workers(project);
        let share = self.size - self.size / 4;
        if Arc::strong_count(&workers) > share {
            return Err(Error::new(
                Code::Busy,
                format!("the project has {share} writes waiting"),
            )
            .hint("nothing was written; try again after Retry-After seconds"));
        }
        let project_worker = workers.acquire_owned().await.map_err(Error::unavailable)?;
        let worker = self
            .workers
            .clone()
            .acquire_owned()
            .await
            .map_err(Error::unavailable)?;
        Ok([place, project_worker, worker])
    }
}

#[cfg(test)]
mod tests {
    use std::task::{Context, Poll, Waker};

    use super::Queue;

    #[test]
    fn one_project_cannot_take_the_whole_queue() {
        let queue = Queue::new(8);
        let mut in_flight = Vec::new();
        let mut ask = |project: &'static str| {
            let mut turn = Box::pin(queue.turn(project));
            let answer = turn.as_mut().poll(&mut Context::from_waker(Waker::noop()));
            let state = match &answer {
                Poll::Ready(Ok(_)) => "runs",
                Poll::Pending => "waits",
                Poll::Ready(Err(_)) => "refused",
            };
            in_flight.push((turn, answer));
            state
        };
        assert_eq!(
            ["busy"; 7].map(&mut ask),
            [
                "runs", "runs", "waits", "waits", "waits", "waits", "refused"
            ]
        );
        assert_eq!(["quiet"; 3].map(&mut ask), ["runs", "runs", "refused"]);
        drop(in_flight);
        assert_eq!(queue.length(), 0);
    }
}
