//! Waits for what can only be asked about again and again, such as another process's lock.

use std::{
    thread,
    time::{Duration, Instant},
};

/// A writer gives up on a lock after this long.
pub const LONGEST_WAIT: Duration = Duration::from_secs(60);
/// This is short, so as not to miss the gaps that a long job leaves.
pub const POLL_INTERVAL: Duration = Duration::from_millis(1);

/// Repeats `attempt` while it finds things busy, for no longer than `limit`. Returns its last result.
pub fn retry_while<T>(limit: Duration, is_busy: impl Fn(&T) -> bool, attempt: impl Fn() -> T) -> T {
    let started = Instant::now();
    loop {
        let result = attempt();
        if !is_busy(&result) || started.elapsed() >= limit {
            return result;
        }
        thread::sleep(POLL_INTERVAL);
    }
}

/// A job of many steps calls this between them, so that a writer who is waiting gets the lock.
pub fn give_way() {
    thread::sleep(3 * POLL_INTERVAL);
}
