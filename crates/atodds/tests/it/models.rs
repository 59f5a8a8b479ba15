use std::{fs, io::Write, net::TcpListener};

use atodds_detect::Detector;
use atodds_models::{ModelFiles, NoProgress, Profile};

use crate::sandbox::*;

#[test]
fn with_a_hub_that_refuses_everything_still_works_and_says_what_is_off() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let endpoint = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let _ = std::io::Read::read(&mut stream, &mut [0; 4096]);
            let _ = stream.write_all(
                b"HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\nConnection: close\r\n\r\n",
            );
        }
    });
    let sandbox = Sandbox::new();
    let atodds = |args| {
        sandbox
            .atodds(args)
            .env("ATODDS_MODELS", "english")
            .env("ATODDS_OFFLINE", "")
            .env("HF_ENDPOINT", &endpoint)
    };

    atodds(&["init"]).text();
    let written = atodds(&["remember", FRIDAYS, NEVER_FRIDAYS]).run();
    assert!(
        written.err.contains("skipped the embedding check") && written.err.contains("403"),
        "{}",
        written.err
    );
    assert!(written.ok().contains("Which is it?"));
    let found = atodds(&["recall", "deploying"]).json();
    assert_eq!(
        (
            found["total"].as_u64(),
            found["skippedChecks"][0]["check"].as_str()
        ),
        (Some(2), Some("embedding"))
    );
    assert!(
        atodds(&["status"])
            .text()
            .contains("the judge is missing; run `atodds models pull`")
    );
    atodds(&["models", "pull"]).run().fails_with("403");
}

#[test]
fn a_cut_model_file_is_reported_with_its_repair() {
    let sandbox = Sandbox::new();
    let (real, own) = (
        MODEL_FILES.directory(Profile::English.embedder().unwrap()),
        sandbox.path("models/all-MiniLM-L6-v2"),
    );
    fs::create_dir_all(&own).unwrap();
    fs::copy(real.join("tokenizer.json"), own.join("tokenizer.json")).unwrap();
    let weights = fs::read(real.join("model.safetensors")).unwrap();
    fs::write(own.join("model.safetensors"), &weights[..weights.len() / 2]).unwrap();
    let atodds = |args| {
        sandbox
            .atodds(args)
            .env("ATODDS_MODELS", "english")
            .env("ATODDS_MODEL_DIR", sandbox.path("models"))
    };

    assert!(
        atodds(&["remember", FRIDAYS]).json()["skippedChecks"][0]["reason"]
            .as_str()
            .unwrap()
            .contains("damaged")
    );
    assert!(
        atodds(&["status"])
            .text()
            .contains("the embedder is damaged")
    );
    let doctor = atodds(&["doctor"]).run();
    assert!(
        doctor.code == 1 && doctor.out.contains("is damaged; run `atodds models pull`"),
        "{}",
        doctor.out
    );
}

#[test]
fn pulling_the_models_checks_what_was_written_without_them() {
    let sandbox = Sandbox::new();
    sandbox
        .atodds(&["remember", "The wiki is public", "The wiki is private"])
        .text();
    assert_eq!(
        [
            &sandbox.counts()["unchecked"],
            &sandbox.counts()["claims"]["active"]
        ],
        [2, 2]
    );
    assert!(
        sandbox
            .atodds(&["models", "pull"])
            .with_models()
            .run()
            .err
            .contains("Is the wiki public or private?")
    );
    assert_eq!(
        [
            &sandbox.counts()["unchecked"],
            &sandbox.counts()["claims"]["active"]
        ],
        [0, 1]
    );
}

#[test]
fn background_work_checks_what_was_written_without_the_models() {
    let sandbox = Sandbox::new();
    sandbox
        .atodds(&["remember", "The wiki is public", "The wiki is private"])
        .text();
    sandbox.atodds(&["background"]).with_models().text();
    assert_eq!(
        [
            &sandbox.counts()["unchecked"],
            &sandbox.counts()["claims"]["active"]
        ],
        [0, 1]
    );
}

#[test]
fn status_and_a_plain_context_load_no_model() {
    let sandbox = Sandbox::new();
    sandbox.atodds(&["remember", FRIDAYS]).text();
    let context = |args| {
        sandbox.atodds(args).env("ATODDS_MODELS", "english").json()["skippedChecks"]
            .as_array()
            .unwrap()
            .len()
    };
    assert_eq!(
        [context(&["context"]), context(&["context", "a task"])],
        [0, 1]
    );
    sandbox
        .atodds(&["status"])
        .with_models()
        .env("ATODDS_CACHE", sandbox.path("cache"))
        .text();
    assert!(
        !sandbox.path("cache").exists(),
        "loading a model would have left a mark of its verification"
    );
}

#[test]
fn models_that_arrive_late_are_loaded_without_a_restart() {
    let sandbox = Sandbox::new();
    let files = ModelFiles {
        folder: Some(sandbox.path("models")),
        ..MODEL_FILES.clone()
    };
    let detector = Detector::new(
        Profile::English,
        files.clone(),
        None,
        std::sync::Arc::new(NoProgress),
    );
    assert!(detector.load_models().is_err() && detector.is_degraded());
    fs::create_dir(sandbox.path("models")).unwrap();
    for model in [Profile::English.embedder(), Profile::English.judge()]
        .into_iter()
        .flatten()
    {
        std::os::unix::fs::symlink(MODEL_FILES.directory(model), files.directory(model)).unwrap();
    }
    detector.retry_models();
    assert!(detector.load_models().is_ok() && !detector.is_degraded());
}
