//! What every command starts from: the workspace, and the way in which results are printed.

use std::{ops::Deref, sync::Arc};

use atodds_core::Result;
use atodds_workspace::{Config, Workspace};

use crate::{
    output::{self, Output},
    progress::Bars,
};

pub struct App {
    pub workspace: Workspace,
    /// Under --personal, `workspace` is the user's own store, and this is the project's.
    pub project: Option<Workspace>,
    pub out: Output,
}

impl App {
    pub fn new(config: Config, json: bool) -> Result<Self> {
        let workspace = Workspace::new(config, Arc::new(Bars::default()), output::note)?;
        Ok(Self {
            workspace,
            project: None,
            out: Output { json },
        })
    }

    pub fn turn_to_personal(&mut self) {
        let own = self.workspace.personal();
        self.project = Some(std::mem::replace(&mut self.workspace, own));
    }

    /// Returns the project's store, with or without --personal.
    pub fn project(&self) -> &Workspace {
        self.project.as_ref().unwrap_or(&self.workspace)
    }
}

impl Deref for App {
    type Target = Workspace;

    fn deref(&self) -> &Workspace {
        &self.workspace
    }
}
