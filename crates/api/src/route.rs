//! Where an operation is served, and what it takes to call it.

use atodds_core::{Result, limits};
use atodds_engine::Session;
use http::{Method, StatusCode};

/// The credential that an operation takes. A text completes "only a person can ...".
///
/// It is checked before the request is read. The engine checks again, whatever is said here.
#[derive(Clone, Copy)]
pub enum Needs {
    Reader,
    Writer,
    AnyPerson(&'static str),
    /// The caller must be a person who may write.
    Person(&'static str),
    Owner(&'static str),
}

pub struct Route {
    pub method: Method,
    pub path: &'static str,
    pub success: StatusCode,
    pub needs: Needs,
    /// Whether it waits in the queue, because it may run the judge or take long.
    pub is_queued: bool,
    /// Whether it acts on an `Idempotency-Key`. The others ignore one.
    pub is_keyed: bool,
    /// Whether a second call does no harm even with no key.
    pub is_idempotent: bool,
    pub most_bytes: usize,
    /// Whether a null field means something, and so is sent. Other requests leave them out.
    pub keeps_nulls: bool,
}

impl Route {
    pub const fn new(method: Method, path: &'static str, needs: Needs) -> Self {
        let success = StatusCode::OK;
        Self {
            method,
            path,
            success,
            needs,
            is_queued: false,
            is_keyed: false,
            is_idempotent: false,
            most_bytes: limits::FILE_BYTES,
            keeps_nulls: false,
        }
    }

    pub const fn get(path: &'static str) -> Self {
        Self::new(Method::GET, path, Needs::Reader)
    }

    pub const fn post(path: &'static str, needs: Needs) -> Self {
        Self::new(Method::POST, path, needs)
    }

    /// Makes the route of a change to claims or tensions, which is queued and keyed.
    pub const fn change(path: &'static str, needs: Needs) -> Self {
        Self::post(path, needs).queued().keyed()
    }

    pub const fn queued(mut self) -> Self {
        self.is_queued = true;
        self
    }

    pub const fn keyed(mut self) -> Self {
        self.is_keyed = true;
        self
    }

    pub const fn idempotent(mut self) -> Self {
        self.is_idempotent = true;
        self
    }

    pub const fn creating(mut self) -> Self {
        self.success = StatusCode::CREATED;
        self
    }

    pub const fn large(mut self) -> Self {
        self.most_bytes = limits::STDIN_BYTES;
        self
    }

    pub const fn keeping_nulls(mut self) -> Self {
        self.keeps_nulls = true;
        self
    }

    /// Whether a call may be sent again when its reply is lost.
    pub fn is_safe_to_repeat(&self) -> bool {
        self.is_keyed
            || self.is_idempotent
            || self.method == Method::GET
            || matches!(self.needs, Needs::Reader)
    }

    /// Returns the names that are in braces in the path.
    pub fn path_parameters(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.path
            .split('/')
            .filter_map(|segment| segment.strip_prefix('{')?.strip_suffix('}'))
    }
}

impl Needs {
    pub fn check(self, session: &Session) -> Result<()> {
        match self {
            Self::Reader => Ok(()),
            Self::Writer => session.require_writer(),
            Self::AnyPerson(act) => session.person(act).map(drop),
            Self::Person(act) => session.person(act).and_then(|_| session.require_writer()),
            Self::Owner(act) => session.owner(act).map(drop),
        }
    }
}
