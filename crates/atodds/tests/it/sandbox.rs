//! An empty folder and home, and commands that run in them.

use std::{
    ffi::OsStr,
    io::Write,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    sync::LazyLock,
};

use atodds_detect::Detector;
use atodds_models::{ModelFiles, NoProgress, Profile};
use serde_json::Value;
use tempfile::TempDir;

pub const FRIDAYS: &str = "We deploy on Fridays";
pub const NEVER_FRIDAYS: &str = "We never deploy on Fridays";

/// The developer's own caches, filled once.
pub static MODEL_FILES: LazyLock<ModelFiles> = LazyLock::new(|| {
    let files = ModelFiles::from_env();
    let detector = Detector::new(
        Profile::English,
        files.clone(),
        None,
        std::sync::Arc::new(NoProgress),
    );
    detector.load_models().unwrap();
    files
});

pub struct Sandbox(TempDir);

pub struct Run(pub Command);

pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Sandbox {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn store(&self) -> PathBuf {
        self.path(".atodds/store.db")
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// With no terminal, no token and no models, unless the test adds them.
    pub fn atodds(&self, args: &[&str]) -> Run {
        self.program(env!("CARGO_BIN_EXE_atodds"), args)
    }

    pub fn program(&self, program: &str, args: &[&str]) -> Run {
        let mut command = Command::new(program);
        command.args(args).current_dir(self.0.path()).env_clear();
        command
            .env("HOME", self.path("home"))
            .env("USER", "ada")
            .env("PATH", std::env::var_os("PATH").unwrap());
        Run(command)
            .env("ATODDS_MODELS", "none")
            .env("ATODDS_OFFLINE", "1")
    }

    /// Makes the store, and returns its owner's token.
    pub fn init(&self) -> String {
        self.atodds(&["init"]).json()["token"]
            .as_str()
            .unwrap()
            .into()
    }

    pub fn counts(&self) -> Value {
        self.atodds(&["status"]).json()["counts"].take()
    }
}

impl Run {
    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.0.env(name, value);
        self
    }

    pub fn token(self, token: &str) -> Self {
        self.env("ATODDS_TOKEN", token)
    }

    pub fn inside(mut self, folder: &Path) -> Self {
        self.0.current_dir(folder);
        self
    }

    pub fn with_models(self) -> Self {
        let files = &*MODEL_FILES;
        let run = self
            .env("ATODDS_MODELS", "english")
            .env("HF_HUB_CACHE", &files.hub_cache)
            .env("ATODDS_CACHE", &files.own_cache);
        run.env("ATODDS_MODEL_DIR", files.folder.clone().unwrap_or_default())
    }

    pub fn run(self) -> Ran {
        self.feed("")
    }

    pub fn feed(mut self, input: impl AsRef<[u8]>) -> Ran {
        let mut child = self
            .0
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref().to_vec());
        std::thread::spawn(move || stdin.write_all(&input));
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran {
            code: output.status.code().unwrap(),
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }

    /// On a real pseudo-terminal, with these keys typed. Both streams come back in `out`.
    pub fn at_terminal(self, keys: &str) -> Ran {
        let (code, out) = atodds_testing::at_terminal(self.0, keys);
        Ran {
            code,
            err: out.clone(),
            out,
        }
    }

    #[track_caller]
    pub fn text(self) -> String {
        self.run().ok()
    }

    #[track_caller]
    pub fn json(mut self) -> Value {
        self.0.arg("--json");
        serde_json::from_str(&self.text()).unwrap()
    }
}

impl Ran {
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.code, 0, "{}", self.err);
        self.out
    }

    pub fn lines(&self) -> Vec<Value> {
        self.out
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    #[track_caller]
    pub fn fails_with(self, cause: &str) {
        assert!(
            self.code == 2 && self.err.contains(cause),
            "exit {}: {}",
            self.code,
            self.err
        );
    }
}
