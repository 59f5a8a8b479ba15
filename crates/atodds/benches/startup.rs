//! Times `status` and `context` as whole processes on a store of 1,000 claims.

#![expect(clippy::print_stdout, reason = "a report for the developer who runs it")]

use std::{
    fs,
    process::{Command, Stdio},
    time::Instant,
};

const CLAIMS: usize = 1_000;
const TENSIONS: usize = 20;
const RUNS: usize = 200;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    let run = |args: &[&str]| -> Result<f64, Box<dyn std::error::Error>> {
        let mut command = Command::new(env!("CARGO_BIN_EXE_atodds"));
        command.args(args).current_dir(folder.path()).env_clear().env("HOME", folder.path());
        let started = Instant::now();
        let output = command.stdin(Stdio::null()).output()?;
        if !output.status.success() {
            return Err(String::from_utf8_lossy(&output.stderr).into_owned().into());
        }
        Ok(started.elapsed().as_secs_f64() * 1e3)
    };

    let rule = |n: usize, verb| {
        format!(
            "The service unit{n} {verb} from the branch release-{n} once its checks have passed.\n"
        )
    };
    let agreeing = (TENSIONS..CLAIMS).map(|n| rule(n, "deploys"));
    let denying = (CLAIMS - TENSIONS..CLAIMS).map(|n| rule(n, "never deploys"));
    fs::write(folder.path().join("claims.txt"), agreeing.chain(denying).collect::<String>())?;
    run(&["import", "claims.txt", "--models", "none"])?;

    for args in
        [&["status"][..], &["status", "--json"], &["context"], &["context", "--budget", "100000"]]
    {
        let mut times = (0..RUNS).map(|_| run(args)).collect::<Result<Vec<_>, _>>()?;
        times.sort_by(f64::total_cmp);
        println!(
            "{:<24} median {:5.1} ms   p99 {:5.1} ms",
            args.join(" "),
            times[RUNS / 2],
            times[RUNS * 99 / 100]
        );
    }
    if folder.path().join(".cache").exists() {
        return Err("a model was fetched".into());
    }
    Ok(())
}
