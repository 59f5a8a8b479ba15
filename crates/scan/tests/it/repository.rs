//! A folder of files, and scans of it.

use std::{
    fs,
    path::Path,
    process::Command,
    sync::{Arc, LazyLock},
};

use atodds_detect::{Detector, wording_digest};
use atodds_models::{ModelFiles, NoProgress, Profile};
use atodds_scan::{Discovered, Document, Finding, Host, HostView, Scanned, Target, discover, scan};
use tempfile::TempDir;

pub const RULE: &str = "Always squash commits before merging.";
pub const DENIAL: &str = "Never squash commits before merging.";

static MODELS: LazyLock<Detector> = LazyLock::new(|| {
    Detector::new(
        Profile::English,
        ModelFiles::from_env(),
        None,
        Arc::new(NoProgress),
    )
});

pub struct Repository(pub TempDir);

impl Repository {
    pub fn of(files: &[(&str, &str)]) -> Self {
        let repository = Self(TempDir::new().unwrap());
        files
            .iter()
            .for_each(|(path, text)| repository.write(path, text));
        repository
    }

    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        let file = self.0.path().join(path);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, bytes).unwrap();
    }

    pub fn link(&self, path: &str, to: impl AsRef<Path>) {
        let link = self.0.path().join(path);
        fs::create_dir_all(link.parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(to, link).unwrap();
    }

    pub fn discover(&self) -> Discovered {
        discover(&Target::folder(self.0.path()))
    }

    /// The lines that a host which starts at the root loads by itself, then or later.
    pub fn loaded_by(&self, host: Host) -> Vec<String> {
        let root = self.0.path();
        let lines = HostView::read(root, root, Some(host), &self.paths()).lines(None);
        let directives = self
            .discover()
            .documents
            .into_iter()
            .flat_map(|document| document.directives);
        let texts = directives.map(|directive| directive.text);
        texts
            .filter(|text| lines.loaded.contains(&wording_digest(text)))
            .collect()
    }

    pub fn paths(&self) -> Vec<String> {
        self.discover()
            .documents
            .into_iter()
            .map(|document| document.path)
            .collect()
    }

    pub fn by_rules(&self) -> Vec<String> {
        summary(&findings_by_rules(&self.discover().documents))
    }

    pub fn with_models(&self) -> Scanned {
        let scanned = scan(&self.discover().documents, &MODELS, 1);
        assert_eq!(scanned.skipped_checks, []);
        scanned
    }
}

pub fn findings_by_rules(documents: &[Document]) -> Vec<Finding> {
    scan(documents, &Detector::with_models(None, None), 1).findings
}

/// Runs git with none of the developer's settings, or the variables of a hook that runs the tests.
pub fn git(folder: &Path, args: &[&str]) {
    let output = Command::new("git")
        .env_clear()
        .env("PATH", std::env::var_os("PATH").unwrap())
        .env("GIT_CONFIG_NOSYSTEM", "1")
        .args(["-c", "user.name=Ada", "-c", "user.email=ada@example.com"])
        .args(args)
        .current_dir(folder)
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
}

/// A line for each finding: its type, and each side's key or place.
pub fn summary(findings: &[Finding]) -> Vec<String> {
    let line = |finding: &Finding| {
        let sides = finding
            .sides
            .iter()
            .map(|side| side.key.clone().unwrap_or(side.place()));
        format!("{} {}", finding.kind, sides.collect::<Vec<_>>().join(" "))
    };
    findings.iter().map(line).collect()
}
