//! One call of a route, and how long it took.

use std::time::Instant;

use crate::support::Result;

pub struct Request<'a> {
    pub token: &'a str,
    pub project: &'a str,
    pub method: &'a str,
    pub path: &'a str,
    pub body: &'a str,
}

pub struct Timed {
    pub milliseconds: f64,
    pub reply: String,
}

pub fn timed(call: impl FnOnce() -> Result<String>) -> Result<Timed> {
    let started = Instant::now();
    let reply = call()?;
    Ok(Timed {
        milliseconds: started.elapsed().as_secs_f64() * 1e3,
        reply,
    })
}
