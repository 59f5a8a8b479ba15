//! Several servers on one database, a database that goes away, TLS, and a pooler.

use std::{
    sync::{
        Barrier, Mutex,
        atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
    },
    thread,
};

use atodds_testing::{Postgres, execute};
use serde_json::{Value, json};

use super::harness::*;
use crate::sandbox::{FRIDAYS, NEVER_FRIDAYS, Sandbox};

/// Sends a text to each server at one moment, and returns the project's counts.
fn race(
    servers: &[Server; 2],
    token: &str,
    project: &str,
    texts: [&str; 2],
    key: Option<&str>,
) -> Value {
    let (barrier, bearer) = (Barrier::new(2), format!("Bearer {token}"));
    let mut headers = vec![
        ("Authorization", bearer.as_str()),
        ("Atodds-Project", project),
    ];
    headers.extend(key.map(|key| ("Idempotency-Key", key)));
    thread::scope(|scope| {
        for (server, text) in servers.iter().zip(texts) {
            let (barrier, headers) = (&barrier, &headers);
            scope.spawn(move || {
                barrier.wait();
                let reply = server.send(
                    "POST /v1/claims",
                    headers,
                    json!({ "text": text }).to_string(),
                );
                assert_eq!(reply.status, 200, "{}", reply.text);
            });
        }
    });
    servers[0].send("GET /v1/stats", &headers, "").json
}

#[test]
fn two_servers_given_a_claim_and_its_negation_at_once_raise_exactly_one_tension() {
    let Some(store) = Store::postgres() else {
        return;
    };
    let servers = [(); 2].map(|()| store.start(store.atodds(&["serve"]).with_models()));
    for round in 0..210 {
        // The last rounds have a pair that only the judge can see, which it reads outside the lock.
        let texts = if round < 200 {
            [FRIDAYS, NEVER_FRIDAYS]
        } else {
            ["The wiki is public", "The wiki is private"]
        };
        let stats = race(
            &servers,
            &store.owner,
            &format!("round{round}"),
            texts,
            None,
        );
        assert_eq!(
            (&stats["tensions"]["open"], &stats["claims"]["disputed"]),
            (&json!(1), &json!(2)),
            "round {round}"
        );
    }
    assert_eq!(
        race(&servers, &store.owner, "keyed", [FRIDAYS; 2], Some("once"))["events"],
        1
    );
}

#[test]
fn a_write_waits_for_its_own_project_alone_and_a_dry_run_for_none() {
    let Some(store) = Store::postgres() else {
        return;
    };
    let (server, bearer) = (store.serve(), format!("Bearer {}", store.owner));
    let write = |project| {
        let headers = [
            ("Authorization", bearer.as_str()),
            ("Atodds-Project", project),
        ];
        server
            .send("POST /v1/claims", &headers, r#"{"text": "Tea is free"}"#)
            .status
    };
    let sql = |sql| execute(&store.db, sql);
    let locks = |granted| {
        sql("SELECT granted FROM pg_locks WHERE locktype = 'advisory' AND database = (SELECT oid FROM pg_database WHERE datname = current_database())").unwrap().contains(&granted)
    };
    let in_busy = |args: &[&str]| {
        store
            .atodds(args)
            .env("ATODDS_PROJECT", "busy")
            .token(&store.owner)
            .run()
    };
    in_busy(&["remember", FRIDAYS]);
    thread::scope(|scope| {
        scope.spawn(|| {
            sql("SELECT pg_advisory_xact_lock(hashtextextended('atodds busy', 0)), pg_sleep(200)")
        });
        eventually(|| locks("t".into()));
        let waiting = scope.spawn(|| write("busy"));
        eventually(|| locks("f".into()));
        let checked = in_busy(&["check", NEVER_FRIDAYS]);
        assert!(checked.out.contains("Which is it?"), "{}", checked.err);
        assert!(write("free") == 200 && !waiting.is_finished());
        sql("SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND datname = current_database()").unwrap();
        assert_eq!(waiting.join().unwrap(), 200);
    });
    assert!(!in_busy(&["list"]).out.contains(NEVER_FRIDAYS));
}

#[test]
fn a_database_that_crashes_under_load_gives_503s_and_loses_no_acknowledged_write() {
    let Some(postgres) = Postgres::start(&[]) else {
        return;
    };
    let store = Store::at(&postgres.new_database());
    let (server, stop) = (store.serve(), AtomicBool::new(false));
    let (acknowledged, refused) = (Mutex::new(Vec::new()), AtomicUsize::new(0));
    let write = |writer| {
        for n in (0..5_000).take_while(|_| !stop.load(SeqCst)) {
            let text = format!("note{writer}x{n}");
            let reply = server.call(&store.owner, "POST /v1/claims", json!({ "text": text }));
            if reply.status == 200 {
                acknowledged.lock().unwrap().push(text);
                continue;
            }
            assert!(
                reply.status == 503 && reply.json["code"] == "unavailable",
                "{}",
                reply.text
            );
            assert!(reply.text.contains("database") && reply.headers.contains_key("retry-after"));
            refused.fetch_add(1, SeqCst);
            thread::sleep(std::time::Duration::from_millis(30));
        }
    };
    let more_writes = || {
        let before = acknowledged.lock().unwrap().len();
        eventually(|| acknowledged.lock().unwrap().len() > before + 30);
    };
    thread::scope(|scope| {
        (0..4).for_each(|writer| drop(scope.spawn(move || write(writer))));
        for _ in 0..2 {
            more_writes();
            postgres.crash();
            let before = refused.load(SeqCst);
            eventually(|| refused.load(SeqCst) > before + 4);
            assert_eq!(server.send("GET /v1/health", &[], "").status, 503);
            postgres.restart();
        }
        more_writes();
        stop.store(true, SeqCst);
    });
    let export = server.get(&store.owner, "/v1/export")["export"].take();
    for text in acknowledged.into_inner().unwrap() {
        assert!(
            export.as_str().unwrap().contains(&format!("\"{text}\"")),
            "{text} is lost"
        );
    }
    assert_eq!(server.get(&store.owner, "/v1/faults")["faults"], json!([]));
}

#[test]
fn it_works_behind_a_transaction_pooler_with_pgvector_in_a_schema_of_its_own() {
    let Some(postgres) = Postgres::shared() else {
        return;
    };
    let direct = postgres.new_database();
    execute(
        &direct,
        "CREATE SCHEMA extensions; CREATE EXTENSION vector SCHEMA extensions",
    )
    .unwrap();
    let Some(url) = postgres.pooled(&direct) else {
        return;
    };
    let store = Store::at(&format!("{url}?pgbouncer=true"));
    let servers = [
        store.start(store.atodds(&["serve"]).with_models()),
        store.serve(),
    ];
    for round in 0..20 {
        let stats = race(
            &servers,
            &store.owner,
            &format!("round{round}"),
            [FRIDAYS, NEVER_FRIDAYS],
            None,
        );
        assert_eq!(stats["tensions"]["open"], 1);
    }
    servers[0].remember(&store.owner, "Lunch is at noon");
    assert_eq!(
        servers[0].ok(
            &store.owner,
            "POST /v1/recall",
            json!({ "query": "midday meal" })
        )["total"],
        1
    );
    assert_eq!(
        execute(
            &direct,
            "SELECT count(*) FROM pg_tables WHERE schemaname = 'public'"
        )
        .unwrap(),
        ["0"]
    );
}

#[test]
fn tls_is_used_and_verified_as_the_url_asks_and_no_error_shows_the_password() {
    let Some(store) = Store::postgres() else {
        return;
    };
    let folder = &Postgres::shared().unwrap().folder;
    let authority = folder.join("authority.pem");
    let (by_name, trusting) = (
        store.db.replace("127.0.0.1", "localhost"),
        format!("sslrootcert={}", authority.display()),
    );
    let status = |url: &str| store.sandbox.atodds(&["status", "--db", url]).run();
    status(&format!("{by_name}?sslmode=verify-full&{trusting}")).ok();
    status(&format!("{}?sslmode=verify-full&{trusting}", store.db))
        .fails_with("not valid for name");
    status(&format!("{by_name}?sslmode=verify-full")).fails_with("ertificate");

    let _server = store.start(store.sandbox.atodds(&[
        "serve",
        "--db",
        // The authority signed the server's own certificate, so that will do for a client's.
        &format!(
            "{}?sslmode=require&sslcert={1}/server.pem&sslkey={1}/server.key",
            store.db,
            folder.display()
        ),
    ]));
    let sql = "SELECT bool_and(ssl AND client_dn IS NOT NULL) FROM pg_stat_ssl JOIN pg_stat_activity USING (pid)
               WHERE application_name = 'atodds' AND datname = current_database()";
    assert_eq!(execute(&store.db, sql).unwrap(), ["t"]);

    let wrong = status(&store.db.replace(":atodds@", ":hunter2@"));
    assert!(!wrong.err.contains("hunter2"));
    wrong.fails_with("password authentication failed");
    execute(&store.db, "UPDATE atodds.version SET migrations = 99").unwrap();
    status(&store.db).fails_with("newer atodds");
}

#[test]
fn the_password_may_be_in_a_file_that_only_its_owner_can_read() {
    use std::os::unix::fs::PermissionsExt;
    let Some(store) = Store::postgres() else {
        return;
    };
    let url = store.db.replace(":atodds@", "@");
    store
        .sandbox
        .write("home/.pgpass", "127.0.0.1:*:*:*:atodds\n");
    let status_with_mode = |mode| {
        let permissions = std::fs::Permissions::from_mode(mode);
        std::fs::set_permissions(store.sandbox.path("home/.pgpass"), permissions).unwrap();
        store.sandbox.atodds(&["status", "--db", &url]).run()
    };
    status_with_mode(0o644).fails_with("password");
    status_with_mode(0o600).ok();
}

#[test]
fn export_and_restore_move_a_project_from_sqlite_whole() {
    let Some(store) = Store::postgres() else {
        return;
    };
    let local = Sandbox::new();
    let owner = local.init();
    local
        .atodds(&["remember", FRIDAYS, NEVER_FRIDAYS, "Café 東京 🙂 \\u0000"])
        .token(&owner)
        .text();
    local
        .atodds(&[
            "resolve",
            "t-1",
            "--outcome",
            "b_wins",
            "--reason",
            "On call",
            "--pattern",
            "Rest",
        ])
        .token(&owner)
        .text();
    local.atodds(&["remember", FRIDAYS]).text();
    let export = local.atodds(&["export"]).text();
    store
        .atodds(&["restore"])
        .token(&store.owner)
        .feed(&export)
        .ok();
    assert_eq!(store.atodds(&["export"]).text(), export);
    assert_eq!(
        store.atodds(&["context"]).text(),
        local.atodds(&["context"]).text()
    );
}
