//! What one conversation has had, kept on this machine from one event to the next. It holds ids and
//! digests, and none of anyone's words.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::PathBuf,
    time::Duration,
};

use atodds_workspace::{Config, location::name_for};
use serde::{Deserialize, Serialize};

use super::event::Event;

const KEPT_FOR: Duration = Duration::from_secs(30 * 86_400);

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Memory {
    /// There is none if the host gave no id for the conversation.
    #[serde(skip)]
    file: Option<PathBuf>,
    /// Whether the model has had nothing from a hook, or has lost it.
    #[serde(skip)]
    pub is_fresh: bool,
    project: OfStore,
    personal: OfStore,
    /// A digest of each instruction file that the model has read, by its path.
    pub files_read: Option<BTreeMap<String, String>>,
    /// A digest of all the checkout's instruction files, as they were at the last event.
    pub checkout: Option<String>,
    /// Names each thing that the person has been told, so that they are told once.
    told: BTreeSet<String>,
    /// Digests of the prompts that the model has scheduled for itself.
    scheduled: BTreeSet<String>,
    /// How many prompts there have been since the host started.
    pub prompts: usize,
    /// Whether the model has been told that the store cannot be read.
    pub is_failing: bool,
}

/// What a conversation has had from one store.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct OfStore {
    /// The ids of the entries that the model has had since it was last compacted.
    pub had: BTreeSet<String>,
    /// The number of the prompt at which the person was last told of something kept.
    pub last_kept_at: Option<usize>,
    /// Whether the person may have been asked a tension's question.
    pub has_tensions: bool,
}

impl Memory {
    pub fn of(&mut self, store: &Config) -> &mut OfStore {
        if store.is_personal() {
            &mut self.personal
        } else {
            &mut self.project
        }
    }

    /// Returns the number of the last prompt of which either store kept something.
    pub fn last_kept_at(&self) -> Option<usize> {
        self.project.last_kept_at.max(self.personal.last_kept_at)
    }

    pub fn load(config: &Config, event: &Event) -> Self {
        let Some(session) = &event.session else {
            return Self {
                project: OfStore {
                    has_tensions: true,
                    ..OfStore::default()
                },
                ..Self::default()
            };
        };
        let name = name_for(&format!("{} {session}", event.host));
        let file = config.state_folder().join("conversations").join(name);
        let saved = fs::read(&file)
            .ok()
            .and_then(|bytes| serde_json::from_slice(&bytes).ok());
        Self {
            file: Some(file),
            ..saved.unwrap_or_default()
        }
    }

    /// Forgets what the model has had, unless it `keeps_context`.
    pub fn start(&mut self, keeps_context: bool) {
        self.is_fresh = !keeps_context || !self.file.as_ref().is_some_and(|file| file.exists());
        for store in [&mut self.project, &mut self.personal] {
            if self.is_fresh {
                store.had.clear();
            }
            store.last_kept_at = store.last_kept_at.map(|_| 0);
        }
        (self.files_read, self.is_failing) = (None, false);
        self.prompts = 0;
        self.delete_old_files();
    }

    /// Returns true the first time that it is called for a subject.
    pub fn is_untold(&mut self, subject: String) -> bool {
        self.told.insert(subject)
    }

    pub fn note_scheduled(&mut self, prompt: &str) {
        self.scheduled.insert(name_for(prompt.trim()));
    }

    pub fn is_scheduled(&self, prompt: &str) -> bool {
        self.scheduled.contains(&name_for(prompt.trim()))
    }

    /// If this fails or is cut short, the worst that follows is a repeat.
    pub fn save(&self) {
        if let (Some(file), Ok(bytes)) = (&self.file, serde_json::to_vec(self)) {
            let _ =
                fs::create_dir_all(file.with_file_name("")).and_then(|()| fs::write(file, bytes));
        }
    }

    fn delete_old_files(&self) {
        let folder = self
            .file
            .iter()
            .flat_map(|file| fs::read_dir(file.with_file_name("")));
        for entry in folder.flatten().flatten() {
            let changed = entry.metadata().and_then(|metadata| metadata.modified());
            if changed.is_ok_and(|changed| changed.elapsed().is_ok_and(|age| age > KEPT_FOR)) {
                let _ = fs::remove_file(entry.path());
            }
        }
    }
}
