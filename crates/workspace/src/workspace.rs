//! What every command starts from: settings, the detector, and a way into the store.

use std::sync::Arc;

use atodds_api::{Backend, Client};
use atodds_core::{Code, Error, Result};
use atodds_detect::Detector;
use atodds_engine::{Engine, Location};
use atodds_models::{Progress, Reader};

use crate::{
    caller,
    config::{self, Config},
    location,
    logins::Logins,
    saved_reader,
    server_address::ServerAddress,
    trust,
};

/// What a command does when there is no store.
#[derive(Clone, Copy, PartialEq)]
pub enum IfMissing {
    Create,
    /// Answers as an empty store would, and leaves no file behind.
    Empty,
    Fail,
}

pub struct Workspace {
    pub config: Config,
    pub detector: Arc<Detector>,
    /// Tells the user something that is no part of the result.
    pub note: fn(&str),
}

impl Workspace {
    pub fn new(config: Config, progress: Arc<dyn Progress>, note: fn(&str)) -> Result<Self> {
        let named = Reader::from_env().map_err(Error::invalid)?;
        let reader = named.or_else(|| saved_reader::load(&config));
        let detector = Detector::new(config.profile, config.model_files.clone(), reader, progress);
        Ok(Self {
            config,
            detector: Arc::new(detector),
            note,
        })
    }

    /// Returns the user's own store, with the same models.
    #[must_use]
    pub fn personal(&self) -> Self {
        Self {
            config: self.config.personal(),
            detector: self.detector.clone(),
            note: self.note,
        }
    }

    /// Returns the user's own store, if there is one and this is not it.
    pub fn personal_if_any(&self) -> Option<Self> {
        Some(self.personal()).filter(|own| own.has_store() && !self.config.is_personal())
    }

    /// Returns false only if the store is a file that is known to be missing.
    pub fn has_store(&self) -> bool {
        match &self.config.store {
            Location::File(path) => path.try_exists().unwrap_or(true),
            _ => true,
        }
    }

    pub fn has_backend(&self) -> bool {
        self.config.server.is_some() || self.has_store()
    }

    /// Refuses a store that the repository's own files led to, if they may not.
    pub fn check_store(&self) -> Result<()> {
        match (&self.config.store, &self.config.store_home) {
            (Location::File(store), Some(home)) => trust::check_store(home, store),
            _ => Ok(()),
        }
    }

    /// Opens or creates the store, without giving a new one its owner.
    pub fn open_store(&self) -> Result<Engine> {
        self.check_store()?;
        if let Location::File(path) = &self.config.store
            && !self.has_store()
        {
            location::prepare_folder(path).map_err(|error| {
                Error::storage(error)
                    .at(format!("{} cannot be created", path.display()))
                    .hint("choose another place with --db or ATODDS_DB")
            })?;
        }
        Engine::open(&self.config.store, self.detector.clone())
    }

    pub fn open(&self, if_missing: IfMissing) -> Result<Engine> {
        if !self.has_store() {
            self.check_store()?;
        }
        let engine = if self.has_store() {
            self.open_store()?
        } else {
            self.open_missing(if_missing)?
        };
        engine.create_owner(&config::login_name())?;
        Ok(engine)
    }

    fn open_missing(&self, if_missing: IfMissing) -> Result<Engine> {
        let missing = format!("there is no store at {}", self.config.store);
        if self.config.token.is_some() {
            return Err(Error::not_found(format!(
                "{missing} for ATODDS_TOKEN to be checked against"
            ))
            .hint("name the token's store with --db or ATODDS_DB, or unset the token"));
        }
        match if_missing {
            IfMissing::Create => self.open_store(),
            IfMissing::Empty => {
                (self.note)(&format!(
                    "{missing} yet; `{} remember` makes one",
                    self.config.program()
                ));
                Engine::open(&Location::Memory, self.detector.clone())
            }
            IfMissing::Fail => {
                Err(Error::not_found(missing).hint("`atodds remember` or `atodds init` makes one"))
            }
        }
    }

    /// Calls `act` with the server or the local store, whichever the settings choose.
    pub fn with_backend<T>(
        &self,
        if_missing: IfMissing,
        act: impl FnOnce(Backend) -> Result<T>,
    ) -> Result<T> {
        let config = &self.config;
        let done = match &config.server {
            Some(server) => act(Backend::Remote(&self.client(server)?)),
            None => {
                let engine = self.open(if_missing)?;
                let session = engine.session(&config.credential(), config.project.as_deref())?;
                act(Backend::Local(&session.personal(config.said_in.clone())))
            }
        };
        done.map_err(|mut error| {
            // A person in a script is often surprised to be the agent.
            if error.code == Code::Forbidden && config.token.is_none() {
                error.message += &format!(" ({})", config.credential_source());
            }
            if matches!(error.code, Code::Storage | Code::Unavailable) && caller::is_sandboxed() {
                return error.hint("this sandbox may keep the store out of reach; the atodds MCP tools run outside it");
            }
            error
        })
    }

    fn client(&self, server: &ServerAddress) -> Result<Client> {
        let (config, url) = (&self.config, &server.url);
        let token = match &config.token {
            Some(token) if !server.is_from_file => token.clone(),
            // A server that a committed file names gets no token until someone has logged in to it.
            Some(token) => {
                self.saved_token(url)?;
                token.clone()
            }
            None => self.saved_token(url)?,
        };
        Ok(Client::new(
            url,
            &token,
            config.project.clone(),
            config.agent_marker,
        ))
    }

    fn saved_token(&self, url: &str) -> Result<String> {
        let login = Logins::load()?.servers.remove(url).ok_or_else(|| {
            Error::unauthenticated(format!("you have not logged in to {url}")).hint(format!(
                "run `atodds login {url}`, or set both ATODDS_URL and ATODDS_TOKEN"
            ))
        })?;
        Ok(match login.person_token {
            Some(token) if self.config.is_person_at_terminal() => token,
            _ => login.agent_token,
        })
    }
}
