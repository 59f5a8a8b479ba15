//! The `atodds` command: it reads the command line, and wires the other crates together.
//!
//! Exit codes are a contract: 0 done, 1 findings, 2 error.

mod app;
mod args;
mod commands;
mod hints;
mod input;
mod output;
mod progress;
mod render;

use std::process::ExitCode;

use clap::Parser;

/// Loading the judge's vocabulary makes a million small allocations.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    // A file size limit then fails the write, with a message, instead of killing the process.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default());

    #[cfg(unix)]
    restart_without_empty_cert_file();

    let cli = match args::Cli::try_parse() {
        Ok(cli) => cli,
        // A mistyped hook command must not block every prompt.
        Err(error) if error.use_stderr() && args::names_hook() => {
            commands::refuse_hook(
                error
                    .render()
                    .to_string()
                    .lines()
                    .next()
                    .unwrap_or_default(),
            );
            return ExitCode::SUCCESS;
        }
        Err(error) => error.exit(),
    };
    let json = cli.global.json;
    match commands::run(cli) {
        Ok(code) => code,
        Err(error) if error.is_caused_by::<output::ClosedPipe>() => ExitCode::SUCCESS,
        Err(error) => {
            output::report(&error, json);
            ExitCode::from(2)
        }
    }
}

/// Gemini CLI passes an unset variable on as an empty one, with which TLS would trust no one.
#[cfg(unix)]
fn restart_without_empty_cert_file() {
    use std::{env, os::unix::process::CommandExt, process::Command};
    if env::var_os("SSL_CERT_FILE").is_some_and(|file| file.is_empty())
        && let Ok(program) = env::current_exe()
    {
        let _ = Command::new(program)
            .args(env::args_os().skip(1))
            .env_remove("SSL_CERT_FILE")
            .exec();
    }
}
