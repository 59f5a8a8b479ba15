//! A disk that fails: each gives a clear error, and loses nothing.

use std::{
    fs::{self, Permissions},
    os::unix::{fs::PermissionsExt, process::CommandExt},
};

use crate::sandbox::*;

const NOBODY: u32 = 65_534;

#[test]
fn a_disk_that_takes_no_more_is_an_error_and_nothing_is_half_written() {
    let sandbox = Sandbox::new();
    sandbox.atodds(&["remember", FRIDAYS]).text();
    sandbox.write(
        "many.txt",
        (0..300)
            .map(|n| format!("note{n} {}\n", "filler ".repeat(50)))
            .collect::<String>(),
    );
    let limited = [
        "-c",
        "ulimit -f 128; exec \"$0\" import many.txt",
        env!("CARGO_BIN_EXE_atodds"),
    ];
    sandbox.program("sh", &limited).run().fails_with("full");
    assert_eq!(sandbox.counts()["claims"]["active"], 1);
    assert_eq!(sandbox.atodds(&["doctor"]).json()["healthy"], true);
}

#[test]
fn a_read_only_folder_refuses_writes_and_answers_reads() {
    let sandbox = Sandbox::new();
    sandbox.atodds(&["remember", FRIDAYS]).text();
    fs::create_dir(sandbox.path("empty")).unwrap();
    // Root may write anywhere, and another user may not be able to reach the build folder.
    let program = sandbox.path("atodds");
    fs::hard_link(env!("CARGO_BIN_EXE_atodds"), &program)
        .or_else(|_| fs::copy(env!("CARGO_BIN_EXE_atodds"), &program).map(drop))
        .unwrap();
    let set_mode = |mode| {
        for name in ["", "empty", ".atodds", ".atodds/store.db"] {
            fs::set_permissions(sandbox.path(name), Permissions::from_mode(mode)).unwrap();
        }
    };
    set_mode(0o555);
    let before = fs::read(sandbox.store()).unwrap();
    let atodds = |args: &[&str]| {
        let mut run = sandbox.program(program.to_str().unwrap(), args);
        if rustix::process::geteuid().is_root() {
            run.0.uid(NOBODY).gid(NOBODY);
        }
        run
    };
    let remember = |db: &str| atodds(&["remember", "Tea is free", "--db", db]).run();
    let (existing, new) = (remember(".atodds/store.db"), remember("empty/new/store.db"));
    let reads = [
        &["recall", "Fridays"][..],
        &["context", "deploy"],
        &["list"],
        &["why", "c-1"],
    ];
    let reads = reads.map(|args| atodds(args).run());
    let sandboxed = atodds(&["remember", "Tea is free"])
        .env("CODEX_SANDBOX", "1")
        .run();
    set_mode(0o755);
    assert!(reads.into_iter().all(|read| read.ok().contains(FRIDAYS)));
    sandboxed.fails_with("MCP tools run outside it");
    existing.fails_with("writable");
    new.fails_with("empty/new");
    assert_eq!(fs::read(sandbox.store()).unwrap(), before);
    assert_eq!(sandbox.counts()["claims"]["active"], 1);
}

#[test]
fn a_damaged_store_is_called_damaged_and_an_export_brings_it_back() {
    let sandbox = Sandbox::new();
    sandbox
        .atodds(&["remember", FRIDAYS, NEVER_FRIDAYS, "Tea is free"])
        .text();
    let (export, whole) = (
        sandbox.atodds(&["export"]).text(),
        fs::read(sandbox.store()).unwrap(),
    );
    let overwritten = |page: usize| {
        let mut bytes = whole.clone();
        bytes[page * 4096..][..4096].fill(0xa5);
        bytes
    };
    let damaged = (1..whole.len() / 4096).step_by(3).map(overwritten);
    for (number, bytes) in damaged
        .chain([whole[..whole.len() / 2].to_vec()])
        .enumerate()
    {
        let db = format!("damaged{number}.db");
        sandbox.write(&db, bytes);
        let run = |args: &[&str]| sandbox.atodds(args).env("ATODDS_DB", &db).run();
        assert_eq!(run(&["doctor"]).code, 1, "{db}");
        // Damage elsewhere may let a command work, but never give a part as the whole.
        match run(&["export"]) {
            ran if ran.code == 0 => assert_eq!(ran.out, export),
            ran => ran.fails_with("damaged"),
        }
        for args in [&["context"][..], &["remember", "Tea is not free"]] {
            Some(run(args))
                .filter(|ran| ran.code != 0)
                .into_iter()
                .for_each(|it| it.fails_with("damaged"));
        }
    }
    sandbox.write("export.jsonl", &export);
    let token = sandbox.atodds(&["init", "--db", "new.db"]).json()["token"].take();
    let run = |args: &[&str]| sandbox.atodds(args).env("ATODDS_DB", "new.db");
    run(&["restore", "export.jsonl"])
        .token(token.as_str().unwrap())
        .text();
    assert_eq!(run(&["export"]).text(), export);
}
