//! Times the product on large stores.

mod http;
mod index;
mod locks;
mod notes;
mod pages;
mod parsing;
mod processes;
mod scan;
mod seed;
mod server;
mod surfaces;
mod timing;

use crate::support::Result;

type Benchmark = fn() -> Result<()>;

const BENCHMARKS: [(&str, Benchmark); 12] = [
    ("startup", processes::startup),
    ("hooks", processes::hooks),
    ("personal", processes::personal),
    ("surfaces", surfaces::run),
    ("locks", locks::run),
    ("pages", pages::run),
    ("growth", http::growth),
    ("crowd", http::crowd),
    ("projects", http::projects),
    ("index", index::run),
    ("parsers", parsing::run),
    ("scan", scan::run),
];

pub fn run(named: &[String]) -> Result<()> {
    for (name, benchmark) in BENCHMARKS {
        if named.is_empty() || named.iter().any(|wanted| wanted == name) {
            println!("{name}");
            benchmark()?;
        }
    }
    Ok(())
}
