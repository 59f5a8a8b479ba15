//! What every command starts from: settings, the detector, and a way into the store.

use std::sync::Arc;

use atodds_engine::{Code, Engine, Error, Session, detect::Detector};
use atodds_models::SecondOpinion;

use crate::{
    args::Global,
    config::{self, Config},
    location,
    output::{self, Failure, Output, Result},
    progress::Bars,
};

/// What a command does when there is no store.
#[derive(Clone, Copy, PartialEq)]
pub enum IfMissing {
    Create,
    /// Answers as an empty store would, and leaves no file behind.
    Empty,
    Fail,
}

pub struct App {
    pub config: Config,
    pub detector: Arc<Detector>,
    pub out: Output,
}

impl App {
    pub fn new(flags: &Global) -> Result<Self> {
        let config = Config::load(flags)?;
        let second_opinion = SecondOpinion::from_env().map_err(Error::invalid)?;
        let detector = Detector::new(
            config.profile,
            config.model_files.clone(),
            second_opinion,
            Arc::new(Bars::default()),
        );
        Ok(Self { config, detector: Arc::new(detector), out: Output { json: flags.json } })
    }

    pub fn has_store(&self) -> bool {
        // What cannot be looked at is not known to be missing, and opening it will say why.
        self.config.store.try_exists().unwrap_or(true)
    }

    /// Opens or creates the file, without giving a new store its owner.
    pub fn open_file(&self) -> Result<Engine> {
        let store = &self.config.store;
        if !self.has_store() {
            location::prepare_folder(store).map_err(|error| {
                Error::storage(format!("{} cannot be created: {error}", store.display()))
                    .hint("choose another place with --db or ATODDS_DB")
            })?;
        }
        Ok(Engine::open(store, self.detector.clone())?)
    }

    fn open(&self, if_missing: IfMissing) -> Result<Engine> {
        let missing = format!("there is no store at {}", self.config.store.display());
        let engine = match if_missing {
            _ if self.has_store() => self.open_file()?,
            _ if self.config.token.is_some() => {
                return Err(Error::not_found(format!(
                    "{missing} for ATODDS_TOKEN to be checked against"
                ))
                .hint("name the token's store with --db or ATODDS_DB, or unset the token")
                .into());
            }
            IfMissing::Create => self.open_file()?,
            IfMissing::Empty => {
                output::note(&format!("{missing} yet; `atodds remember` makes one"));
                Engine::in_memory(self.detector.clone())?
            }
            IfMissing::Fail => {
                return Err(Error::not_found(missing)
                    .hint("`atodds remember` or `atodds init` makes one")
                    .into());
            }
        };
        engine.found(&config::login_name())?;
        Ok(engine)
    }

    pub fn with_session<T>(
        &self,
        if_missing: IfMissing,
        act: impl FnOnce(&Session) -> Result<T>,
    ) -> Result<T> {
        let engine = self.open(if_missing)?;
        let session = engine.session(&self.config.credential(), self.config.project.as_deref())?;
        act(&session).map_err(|failure| match failure {
            // A person in a script is often surprised to be the agent.
            Failure::Error(mut error)
                if error.code == Code::Forbidden && self.config.token.is_none() =>
            {
                error.message += &format!(" ({})", self.config.credential_source());
                error.into()
            }
            other => other,
        })
    }
}
