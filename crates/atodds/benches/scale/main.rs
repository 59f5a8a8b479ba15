//! Times the product on large stores: `cargo bench --bench scale -- [NAME]...`, or all of them.

#![expect(clippy::print_stdout, reason = "a report for the developer who runs it")]

mod http;
mod index;
mod pages;
#[path = "../../tests/it/parsers.rs"]
mod parsers;
mod parsing;
mod processes;
mod scan;
mod seed;
mod server;

use std::time::Instant;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;
type Benchmark = fn() -> Result<()>;

const BENCHMARKS: [(&str, Benchmark); 9] = [
    ("startup", processes::startup),
    ("hooks", processes::hooks),
    ("pages", pages::run),
    ("growth", http::growth),
    ("crowd", http::crowd),
    ("projects", http::projects),
    ("index", index::run),
    ("parsers", parsing::run),
    ("scan", scan::run),
];

fn report(name: &str, mut milliseconds: Vec<f64>) {
    milliseconds.sort_by(f64::total_cmp);
    let at = |percent: usize| {
        milliseconds.get(milliseconds.len() * percent / 100).copied().unwrap_or(f64::NAN)
    };
    println!(
        "  {name:<44} median {:6.1} ms   p99 {:6.1} ms   of {}",
        at(50),
        at(99),
        milliseconds.len()
    );
}

/// The first run only warms up.
fn time(name: &str, runs: usize, mut run: impl FnMut(usize) -> Result<()>) -> Result<()> {
    run(runs)?;
    let timed = |number| {
        let started = Instant::now();
        run(number).map(|()| started.elapsed().as_secs_f64() * 1e3)
    };
    report(name, (0..runs).map(timed).collect::<Result<_>>()?);
    Ok(())
}

fn main() -> Result<()> {
    let named: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    for (name, benchmark) in
        BENCHMARKS.iter().filter(|(name, _)| named.is_empty() || named.iter().any(|it| it == name))
    {
        println!("{name}");
        benchmark()?;
    }
    Ok(())
}
