//! Downloads, against a hub on loopback that serves the real files.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    net::TcpListener,
    path::{Path, PathBuf},
    sync::{Arc, LazyLock, Mutex},
};

use atodds_models::{
    Embed, Embedder, Error, FileState, Model, ModelFiles, NoProgress, Profile, Progress, Verify,
};
use tempfile::TempDir;

#[derive(Clone, Copy, PartialEq)]
enum Mood {
    Serves,
    IgnoresRanges,
    Refuses,
    CutsOff,
    /// Answers 429 to the first request alone.
    IsBusyOnce,
    Corrupts,
}

struct Hub {
    files: ModelFiles,
    mood: Arc<Mutex<Mood>>,
    /// The path and first byte of each request.
    requests: Arc<Mutex<Vec<(String, usize)>>>,
    _home: TempDir,
}

fn model() -> &'static Model {
    Profile::English.embedder().unwrap()
}

fn real_folder() -> PathBuf {
    LazyLock::force(&crate::EMBEDDER);
    ModelFiles::from_env().directory(model())
}

impl Hub {
    fn new(mood: Mood) -> Self {
        let (listener, home, real) = (
            TcpListener::bind("127.0.0.1:0").unwrap(),
            TempDir::new().unwrap(),
            real_folder(),
        );
        let files = ModelFiles {
            folder: None,
            hub_cache: home.path().join("hub"),
            own_cache: home.path().join("own"),
            hub: atodds_models::Hub {
                endpoint: format!("http://{}", listener.local_addr().unwrap()),
                token: None,
                timeout: std::time::Duration::from_secs(60),
            },
            offline: false,
        };
        let hub = Self {
            files,
            mood: Arc::new(Mutex::new(mood)),
            requests: Arc::default(),
            _home: home,
        };
        let (mood, requests) = (hub.mood.clone(), hub.requests.clone());
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let head: Vec<String> = BufReader::new(&stream)
                    .lines()
                    .map(Result::unwrap)
                    .take_while(|it| !it.is_empty())
                    .collect();
                let path = head[0].split(' ').nth(1).unwrap();
                let range = head
                    .iter()
                    .find_map(|it| it.strip_prefix("range: bytes=")?.split_once('-'))
                    .unwrap();
                let (first, last): (usize, usize) =
                    (range.0.parse().unwrap(), range.1.parse().unwrap());
                requests.lock().unwrap().push((path.to_owned(), first));
                let _ = stream.write_all(&reply(
                    *mood.lock().unwrap(),
                    &real.join(path.rsplit('/').next().unwrap()),
                    first,
                    last,
                ));
                let mut mood = mood.lock().unwrap();
                if *mood == Mood::IsBusyOnce {
                    *mood = Mood::Serves;
                }
            }
        });
        hub
    }

    fn load(&self) -> Result<Embedder, Error> {
        Embedder::load(model(), &self.files, &NoProgress)
    }

    fn state(&self) -> FileState {
        self.files.state(model(), Verify::Once)
    }
}

fn reply(mood: Mood, file: &Path, first: usize, last: usize) -> Vec<u8> {
    let whole = fs::read(file).unwrap();
    let (status, mut body) = match mood {
        Mood::Refuses => (403, Vec::new()),
        Mood::IsBusyOnce => (429, Vec::new()),
        Mood::IgnoresRanges => (200, whole),
        _ => (206, whole[first..=last].to_vec()),
    };
    let head = format!(
        "HTTP/1.1 {status} X\r\nContent-Length: {}\r\nConnection: close\r\n\r\n",
        body.len()
    );
    match mood {
        Mood::CutsOff => body.truncate(body.len() / 2),
        Mood::Corrupts => body[10] ^= 1,
        _ => {}
    }
    [head.as_bytes(), &body].concat()
}

#[test]
fn a_model_is_fetched_once_at_its_pinned_revision_with_progress() {
    struct Last(Mutex<(u64, u64)>);
    impl Progress for Last {
        fn downloading(&self, _: &str, done: u64, total: u64) {
            *self.0.lock().unwrap() = (done, total);
        }
    }
    let (hub, last) = (Hub::new(Mood::Serves), Last(Mutex::default()));
    let embedder = Embedder::load(model(), &hub.files, &last).unwrap();
    assert_eq!(embedder.embed(&["hello"]).unwrap()[0].len(), 384);
    let (done, total) = *last.0.lock().unwrap();
    assert!(done == total && total > 80_000_000);
    let requests = std::mem::take(&mut *hub.requests.lock().unwrap());
    assert!(
        requests
            .iter()
            .all(|(path, _)| path.contains(&format!("/resolve/{}/", model().revision)))
    );

    hub.load().unwrap();
    assert_eq!(*hub.requests.lock().unwrap(), []);
}

#[test]
fn a_cut_download_is_not_put_in_place_and_resumes() {
    let hub = Hub::new(Mood::CutsOff);
    assert!(matches!(hub.load(), Err(Error::Download { .. })));
    assert!(!hub.files.directory(model()).join("tokenizer.json").exists());

    *hub.mood.lock().unwrap() = Mood::Serves;
    hub.load().unwrap();
    assert!(
        hub.requests.lock().unwrap()[1].1 > 0,
        "the second request starts where the first broke off"
    );
}

#[test]
fn a_corrupt_or_refused_download_leaves_nothing_in_place() {
    for (mood, cause) in [(Mood::Corrupts, "checksum"), (Mood::Refuses, "403")] {
        let hub = Hub::new(mood);
        let error = hub.load().err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
        assert!(!hub.files.directory(model()).join("tokenizer.json").exists());
    }
}

#[test]
fn a_cached_file_that_was_cut_is_noticed_and_fetched_again() {
    let mut hub = Hub::new(Mood::IgnoresRanges);
    hub.load().unwrap();
    let weights = fs::OpenOptions::new()
        .write(true)
        .open(hub.files.directory(model()).join("model.safetensors"))
        .unwrap();
    weights.set_len(45_000_000).unwrap();
    assert_eq!(hub.state(), FileState::Damaged);

    hub.files.offline = true;
    assert!(matches!(hub.load(), Err(Error::Damaged { .. })));
    hub.files.offline = false;
    hub.load().unwrap();
    assert_eq!(hub.state(), FileState::Ready);
}

#[test]
fn offline_or_with_a_folder_nothing_is_requested() {
    let mut hub = Hub::new(Mood::Serves);
    hub.files.offline = true;
    assert!(matches!(hub.load(), Err(Error::Missing { .. })));

    let folder = TempDir::new().unwrap();
    (hub.files.offline, hub.files.folder) = (false, Some(folder.path().to_owned()));
    assert!(matches!(hub.load(), Err(Error::Missing { .. })));
    fs::create_dir(folder.path().join("all-MiniLM-L6-v2")).unwrap();
    for name in ["tokenizer.json", "model.safetensors"] {
        fs::copy(
            real_folder().join(name),
            folder.path().join("all-MiniLM-L6-v2").join(name),
        )
        .unwrap();
    }
    hub.load().unwrap();
    assert_eq!(*hub.requests.lock().unwrap(), []);
}

#[test]
fn a_hub_that_is_busy_once_is_asked_again() {
    let hub = Hub::new(Mood::IsBusyOnce);
    hub.load().unwrap();
    let requests = hub.requests.lock().unwrap();
    assert_eq!(requests[0], requests[1]);
}
