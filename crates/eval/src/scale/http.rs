//! Times the API of a warm server over loopback, on SQLite and on PostgreSQL.

use std::{
    sync::atomic::{AtomicBool, Ordering::SeqCst},
    thread,
    time::{Duration, Instant},
};

use atodds_engine::Location;
use atodds_testing::{Postgres, SeededRandom};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::{
    notes::Notes,
    processes::atodds,
    seed::{claim_text, deal_projects, seed},
    server::{Server, client},
    timing::{report, time},
};
use crate::support::Result;

const LOAD_TIME: Duration = Duration::from_secs(15);
/// Each reader's pause between requests.
const READER_PAUSE: Duration = Duration::from_secs(1);

struct Seeded {
    server: Server,
    token: String,
    _folder: TempDir,
}

impl Seeded {
    fn new(postgres: Option<&Postgres>, claims: usize) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let db = postgres.map_or_else(
            || folder.path().join("store.db").display().to_string(),
            Postgres::new_database,
        );
        let token = seed(&Location::parse(db.clone().into())?, claims, 0)?;
        Self::serve(folder, &db, token)
    }

    fn serve(folder: TempDir, db: &str, token: String) -> Result<Self> {
        if db.starts_with("postgres") {
            atodds_testing::execute(db, "VACUUM ANALYZE")?;
            atodds_testing::execute(db, "CHECKPOINT")?;
        }
        let mut serve = atodds(folder.path(), &["serve", "--rate-limit", "0"]);
        serve.env("ATODDS_DB", db);
        Ok(Self {
            server: Server::start(serve)?,
            token,
            _folder: folder,
        })
    }

    fn post(&self, client: &ureq::Agent, path: &str, body: &Value) -> Result<()> {
        self.post_in("default", client, path, body)
    }

    fn post_in(&self, project: &str, client: &ureq::Agent, path: &str, body: &Value) -> Result<()> {
        let request = client
            .post(format!("{}{path}", self.server.url))
            .header("atodds-project", project)
            .header("authorization", format!("Bearer {}", self.token));
        Ok(request
            .send(body.to_string())?
            .body_mut()
            .read_to_vec()
            .map(drop)?)
    }
}

fn task(number: usize) -> String {
    claim_text(number + 500_000, false).replace("The", "Change how the")
}

fn stores(postgres: Option<&Postgres>) -> Vec<(&'static str, Option<&Postgres>)> {
    let mut stores = vec![("SQLite", None)];
    if postgres.is_some() {
        stores.push(("PostgreSQL", postgres));
    }
    stores
}

pub fn growth() -> Result<()> {
    let postgres = Postgres::start(&["-c", "fsync=on"]);
    for (name, postgres) in stores(postgres.as_ref()) {
        for claims in [10_000, 100_000] {
            println!("  {name}, {claims} claims");
            let (seeded, client) = (Seeded::new(postgres, claims)?, client());
            time("recall", 100, |n| {
                seeded.post(&client, "/v1/recall", &json!({ "query": task(n) }))
            })?;
            time("context with a task", 100, |n| {
                seeded.post(&client, "/v1/context", &json!({ "task": task(n) }))
            })?;
            time("a write among close neighbours", 20, |n| {
                seeded.post(
                    &client,
                    "/v1/claims",
                    &json!({ "text": format!("{} in Oslo", claim_text(n, false)) }),
                )
            })?;
            seeded.server.report_memory();
        }
    }
    Ok(())
}

pub fn projects() -> Result<()> {
    const PROJECTS: usize = 1_000;
    let settings = [
        "-c",
        "fsync=on",
        "-c",
        "shared_buffers=1GB",
        "-c",
        "max_wal_size=8GB",
    ];
    let Some(postgres) = Postgres::start(&settings) else {
        return Ok(());
    };
    let db = postgres.new_database();
    let notes = Notes::read()?;
    let token = notes.seed(&Location::Postgres(db.clone()), notes.stored.len(), 0)?;
    deal_projects(&db, PROJECTS, notes.stored.len(), 1_000)?;
    let claims = atodds_testing::execute(&db, "SELECT count(*) FROM atodds.claims")?.concat();
    println!("  PostgreSQL, {claims} claims in {PROJECTS} projects, a project at random each time");
    let (seeded, client) = (Seeded::serve(tempfile::tempdir()?, &db, token)?, client());
    let (tasks, mut random) = (&notes.unstored, SeededRandom(1));
    time("context with a task", 1_000, |n| {
        let project = format!("p{}", 1 + random.below(PROJECTS));
        seeded.post_in(
            &project,
            &client,
            "/v1/context",
            &json!({ "task": tasks[n % tasks.len()] }),
        )
    })?;
    seeded.server.report_memory();
    Ok(())
}

pub fn crowd() -> Result<()> {
    let postgres = Postgres::start(&["-c", "fsync=on"]);
    for (name, postgres) in stores(postgres.as_ref()) {
        println!(
            "  {name}, 2,000 claims: 50 readers, each once a second, beside 4 writers that never pause"
        );
        let (seeded, stop) = (&Seeded::new(postgres, 2_000)?, &AtomicBool::new(false));
        let warm_up = client();
        for number in 0..20 {
            seeded.post(
                &warm_up,
                "/v1/context",
                &json!({ "task": task(number + 90_000) }),
            )?;
        }
        let user = |number: u32| {
            let client = client();
            let is_writer = number >= 50;
            let mut times = Vec::new();
            thread::sleep(READER_PAUSE * number / 54);
            while !stop.load(SeqCst) {
                let started = Instant::now();
                let n = number as usize * 100 + times.len();
                if is_writer {
                    let text = format!("{} in Oslo", claim_text(n, false));
                    seeded.post(&client, "/v1/claims", &json!({ "text": text }))?;
                } else {
                    seeded.post(&client, "/v1/context", &json!({ "task": task(n) }))?;
                }
                times.push(started.elapsed().as_secs_f64() * 1e3);
                thread::sleep(if is_writer {
                    Duration::ZERO
                } else {
                    READER_PAUSE
                });
            }
            Result::Ok(times)
        };
        let times = thread::scope(|scope| {
            let users: Vec<_> = (0..54)
                .map(|number| scope.spawn(move || user(number)))
                .collect();
            thread::sleep(LOAD_TIME);
            stop.store(true, SeqCst);
            users
                .into_iter()
                .map(|user| user.join().map_err(|_| "a client panicked")?)
                .collect::<Result<Vec<_>>>()
        })?;
        report("context with a task", times[..50].concat());
        report("write", times[50..].concat());
    }
    Ok(())
}
