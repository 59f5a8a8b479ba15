//! Projects as wholes: their settings, and making and erasing them.

use atodds_core::{
    Error, NextStep, Result,
    records::{Action, Settings, field_key},
    text::excerpt,
};
use serde::Deserialize;
use serde_json::Value;

use crate::{
    Credential, Engine, Owner, Session,
    crypto::sha256,
    paging::{check_limit, cut},
    store::{ADMIN_LOG, Access},
    views::{Project, ProjectPage},
};

impl Session<'_> {
    pub fn settings(&self) -> Result<Settings> {
        self.begin(Access::Read)?.settings()
    }

    /// Lists the projects that the credential reaches, in order of key.
    pub fn projects(&self, limit: usize, cursor: Option<&str>) -> Result<ProjectPage> {
        check_limit(limit)?;
        let mut keys = if self.is_confined() {
            vec![self.project.clone()]
        } else {
            self.begin(Access::Read)?
                .project_keys(cursor.unwrap_or(ADMIN_LOG), limit + 1)?
        };
        let next_cursor = cut(&mut keys, limit, String::clone);
        Ok(ProjectPage {
            projects: keys.into_iter().map(|key| Project { key }).collect(),
            next_cursor,
        })
    }
}

impl Owner<'_> {
    /// Creates the project if it is missing, as its first write would.
    pub fn create_project(&self) -> Result<Project> {
        let tx = self.begin(self.write_access())?;
        tx.create_project()?;
        tx.commit()?;
        Ok(Project {
            key: self.project.clone(),
        })
    }

    /// Erases everything in the project, and the tokens that are bound to it.
    pub fn delete_project(&self) -> Result<Project> {
        let tx = self.begin(self.write_access())?;
        let existed = tx.project_exists()?;
        tx.erase_project()?;
        tx.commit()?;
        if existed {
            // The key may be a user's name, so the log keeps only enough to check one against.
            let digest = format!("{:.12}", sha256(&self.project));
            let tx = self.engine.store.begin(ADMIN_LOG, self.write_access())?;
            self.log(&tx, Action::ProjectDeleted { digest })?;
            tx.commit()?;
        }
        self.engine.store.erase_remnants().map_err(|error| {
            error
                .at("the project is deleted, but old copies may remain in the file")
                .hint("delete it again")
        })?;
        Ok(Project {
            key: self.project.clone(),
        })
    }

    /// Changes one setting. Null means never, for the settings that allow it.
    pub fn change_setting(&self, name: &str, value: impl Into<Value>) -> Result<Settings> {
        let value = value.into();
        let tx = self.begin(self.write_access())?;
        let Ok(Value::Object(mut fields)) = serde_json::to_value(tx.settings()?) else {
            return Err(Error::storage("the settings are damaged"));
        };
        let key = fields
            .keys()
            .find(|key| field_key(key) == field_key(name))
            .cloned();
        let key = key.ok_or_else(|| {
            Error::invalid(format!("there is no setting {}", excerpt(name)))
                .hint(NextStep::ListSettings)
        })?;
        let before = fields.insert(key.clone(), value.clone());
        let expected = if before.as_ref().is_some_and(Value::is_boolean) {
            "on or off"
        } else {
            "a number"
        };
        let earlier_allowance = tx.settings()?.agent_allowance;
        let settings = Settings::deserialize(Value::Object(fields))
            .map_err(|_| Error::invalid(format!("`{key}` must be {expected}")))?;
        if self.caution.is_rehearsal {
            return Ok(settings);
        }
        tx.save_settings(&settings)?;
        self.log(
            &tx,
            Action::SettingChanged {
                name: key,
                from: before.unwrap_or_default(),
                to: value,
            },
        )?;
        tx.commit()?;
        if settings.agent_allowance > earlier_allowance {
            self.use_new_allowance()?;
        }
        Ok(settings)
    }
}

impl Engine {
    /// Whether a model has failed to load, and is still missing.
    pub fn is_degraded(&self) -> bool {
        self.detector.is_degraded()
    }

    /// Does a job as the store's own agent. Returns the keys of the projects where it found work.
    pub(crate) fn in_each_project(
        &self,
        job: impl Fn(&Session) -> Result<bool>,
    ) -> Result<Vec<String>> {
        let agent = self.session(&Credential::LocalAgent, None)?;
        let (mut after, mut done, mut failure) = (String::new(), Vec::new(), None);
        loop {
            let keys = self
                .store
                .begin(ADMIN_LOG, Access::Read)?
                .project_keys(&after, 256)?;
            let Some(last) = keys.last().cloned() else {
                return failure.map_or(Ok(done), Err);
            };
            for project in keys {
                let session = Session {
                    project,
                    ..agent.clone()
                };
                // One project's fault must not hold up the later ones.
                match job(&session) {
                    Ok(true) => done.push(session.project),
                    Ok(false) => {}
                    Err(error) => failure = Some(error.at(format!("project {}", session.project))),
                }
            }
            after = last;
        }
    }
}
