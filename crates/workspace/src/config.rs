//! Settings come from flags first, then the environment, then `atodds.toml`.

use std::{
    env,
    fmt::Display,
    path::{Path, PathBuf},
};

use atodds_core::{Error, Result, context::PERSONAL};
use atodds_engine::{Credential, Location};
use atodds_models::{ModelFiles, Profile};
use atodds_scan::{
    Host, Target,
    files::{decode, line_at, read_plain, resolve_within},
};
use serde::Deserialize;

use crate::{caller, location, logins::Logins, server_address::ServerAddress};

/// `atodds.toml` is meant to be committed, so it has no place for a token or a password.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct ConfigFile {
    db: Option<PathBuf>,
    url: Option<String>,
    project: Option<String>,
    models: Option<Profile>,
    #[serde(default)]
    offline: bool,
}

/// The settings that were given on the command line.
#[derive(Clone)]
pub struct Flags {
    pub db: Option<PathBuf>,
    pub project: Option<String>,
    pub models: Option<Profile>,
    pub offline: bool,
}

#[derive(Clone)]
pub struct Config {
    pub flags: Flags,
    /// The working folder.
    pub here: PathBuf,
    /// The root of the checkout or project that the working folder is in.
    pub root: PathBuf,
    pub store: Location,
    pub is_store_named: bool,
    /// The folder that the store must stay within, unless the user named it.
    pub store_home: Option<PathBuf>,
    /// If there is a server, commands go there and not to `store`.
    pub server: Option<ServerAddress>,
    pub project: Option<String>,
    pub profile: Profile,
    pub model_files: ModelFiles,
    pub token: Option<String>,
    pub agent_marker: Option<&'static str>,
    /// If the store is the user's own, a digest that stands for the project of the working folder.
    pub said_in: Option<String>,
}

fn variable(name: &str) -> Result<Option<String>> {
    let text = |value: std::ffi::OsString| {
        value
            .into_string()
            .map_err(|_| Error::invalid(format!("{name} is not valid UTF-8")))
    };
    env::var_os(name)
        .filter(|value| !value.is_empty())
        .map(text)
        .transpose()
}

fn profile_from_env() -> Result<Option<Profile>> {
    variable("ATODDS_MODELS")?
        .map(|name| name.trim().parse())
        .transpose()
        .map_err(|_| {
            Error::invalid(format!(
                "ATODDS_MODELS is not one of: {}",
                Profile::NAMES.join(", ")
            ))
        })
}

impl Config {
    pub fn load(flags: Flags) -> Result<Self> {
        let here = env::current_dir()
            .map_err(|error| Error::storage(error).at("the working folder cannot be read"))?;
        let root = Target::folder(&location::project_root(&here)).root;
        let file = location::config_file(&here)
            .map(|path| read_file(&root, &path))
            .transpose()?
            .unwrap_or_default();
        let from_env = env::var_os("ATODDS_DB")
            .filter(|value| !value.is_empty())
            .map(PathBuf::from);
        let named = flags.db.clone().or(from_env);
        let is_named_by_user = named.is_some();
        let chosen = named.or(file.db);
        let store = chosen
            .clone()
            .unwrap_or_else(|| location::default_store(&here));
        let store_home = if is_named_by_user {
            None
        } else if chosen.is_some() {
            Some(root.clone())
        } else {
            store.ancestors().nth(2).map(Path::to_owned)
        };
        let server = match variable("ATODDS_URL")? {
            _ if is_named_by_user => None,
            Some(url) => {
                Some(ServerAddress::new(&url, false).map_err(|error| error.at("ATODDS_URL"))?)
            }
            None if chosen.is_some() => None,
            None => usual_server(file.url, &root)?,
        };
        let profile = profile_from_env()?;
        let mut model_files = ModelFiles::from_env();
        model_files.offline |= flags.offline || file.offline;
        Ok(Self {
            store: Location::parse(store.into()).map_err(|error| error.at("--db"))?,
            is_store_named: chosen.is_some(),
            store_home,
            server,
            root,
            here,
            project: flags
                .project
                .clone()
                .or(variable("ATODDS_PROJECT")?)
                .or(file.project),
            profile: flags.models.or(profile).or(file.models).unwrap_or_default(),
            model_files,
            token: variable("ATODDS_TOKEN")?,
            agent_marker: caller::agent_marker(),
            said_in: None,
            flags,
        })
    }

    /// Makes the caller an agent. `marker` names the command in a refusal.
    #[must_use]
    pub fn for_agent(mut self, marker: &'static str) -> Self {
        self.agent_marker.get_or_insert(marker);
        self
    }

    /// Returns the settings for the user's own store. No server, token or setting of a repository has a say in it.
    #[must_use]
    pub fn personal(&self) -> Self {
        if self.is_personal() {
            return self.clone();
        }
        Self {
            store: Location::File(location::personal_store()),
            is_store_named: false,
            store_home: None,
            server: None,
            project: None,
            token: None,
            said_in: Some(location::name_for(&self.identity())),
            ..self.clone()
        }
    }

    pub fn is_personal(&self) -> bool {
        self.said_in.is_some()
    }

    /// Writes an id of this store as a context does.
    pub fn label(&self, id: impl Display) -> String {
        format!("{}{id}", if self.is_personal() { PERSONAL } else { "" })
    }

    /// Returns the start of a command that acts on this store.
    pub fn program(&self) -> &'static str {
        if self.is_personal() {
            "atodds --personal"
        } else {
            "atodds"
        }
    }

    fn identity(&self) -> String {
        let said_in = self.said_in.as_deref().unwrap_or_default();
        format!("{} {:?}{said_in}", self.place(), self.project)
    }

    /// Names the server or the store, without any password.
    pub fn place(&self) -> String {
        self.server
            .as_ref()
            .map_or_else(|| self.store.to_string(), |server| server.url.clone())
    }

    /// Returns this user's own folder for what is remembered about the store and project.
    pub fn state_folder(&self) -> PathBuf {
        location::state_folder(&self.identity())
    }

    /// Whether other people may read the store.
    pub fn is_shared(&self) -> bool {
        self.server.is_some() || matches!(self.store, Location::Postgres(_))
    }

    /// Returns the coding agent that is running this command.
    pub fn host(&self) -> Option<Host> {
        let marker = self.agent_marker?.to_lowercase();
        Host::ALL
            .iter()
            .copied()
            .find(|host| marker.starts_with(host.short_name()))
    }

    /// With no token given, only this makes the caller a person, locally and after a login.
    pub fn is_person_at_terminal(&self) -> bool {
        self.agent_marker.is_none() && caller::has_terminal()
    }

    pub fn credential(&self) -> Credential<'_> {
        match (self.token.as_deref(), self.agent_marker) {
            (Some(token), Some(marker)) => Credential::AgentToken { token, marker },
            (Some(token), None) => Credential::Token(token),
            (None, _) if self.is_person_at_terminal() => Credential::LocalPerson,
            (None, _) => Credential::LocalAgent,
        }
    }

    /// Says how the caller was identified.
    pub fn credential_source(&self) -> String {
        if self.token.is_some() {
            "ATODDS_TOKEN names it".into()
        } else if let Some(marker) = self.agent_marker {
            format!("{marker} is set")
        } else if self.is_person_at_terminal() {
            "this is a terminal".into()
        } else if self.said_in.is_some() {
            "there is no terminal, and your own store takes no token".into()
        } else {
            "there is no terminal and no ATODDS_TOKEN".into()
        }
    }
}

/// Returns the server that the settings file names, or else the one of this folder's login.
fn usual_server(in_file: Option<String>, root: &Path) -> Result<Option<ServerAddress>> {
    if let Some(url) = in_file {
        return ServerAddress::new(&url, true)
            .map(Some)
            .map_err(|error| error.at(location::CONFIG_FILE));
    }
    let url = Logins::load()?.server_for(root);
    url.map(|url| ServerAddress::new(&url, false)).transpose()
}

pub fn login_name() -> String {
    ["USER", "LOGNAME", "USERNAME"]
        .iter()
        .find_map(|name| env::var(name).ok())
        .unwrap_or_default()
}

fn read_file(root: &Path, path: &Path) -> Result<ConfigFile> {
    if path.is_symlink() && resolve_within(root, path).is_none() {
        return Err(Error::forbidden(format!(
            "{} is a link that leads outside the project",
            path.display()
        ))
        .hint("put the file itself in the project"));
    }
    let bytes = read_plain(path)
        .map_err(|error| Error::invalid(error).at(format!("{} cannot be read", path.display())))?;
    let text = decode(&bytes).map_err(|error| error.at(path.display()))?;
    // The error's own display would quote the line, which may hold a misplaced secret.
    let mut file: ConfigFile =
        toml::from_str(&text).map_err(|error| {
            let line = line_at(&text, error.span().map_or(0, |span| span.start));
            Error::invalid(format!("{}: line {line}: {}", path.display(), error.message())).hint(
            "it takes `db`, `url`, `project`, `models` and `offline`; a token goes in ATODDS_TOKEN",
        )
        })?;
    if file
        .db
        .as_ref()
        .is_some_and(|db| db.to_string_lossy().contains("://"))
    {
        return Err(
            Error::invalid(format!("{}: `db` must be a file's path", path.display()))
                .hint("a database's URL may hold a password, so it goes in ATODDS_DB"),
        );
    }
    file.db = file.db.map(|db| path.with_file_name("").join(db));
    Ok(file)
}
