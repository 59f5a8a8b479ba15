//! `serve`.

use std::net::TcpListener;

use atodds_agents::mcp;
use atodds_api::address;
use atodds_core::{Error, Result};
use atodds_engine::Engine;
use atodds_models::Profile;
use atodds_server::Options;

use crate::{app::App, args::Serve};

pub fn listen(address: &str) -> Result<(TcpListener, std::net::SocketAddr)> {
    let bound =
        TcpListener::bind(address).and_then(|listener| Ok((listener.local_addr()?, listener)));
    let (address, listener) = bound.map_err(|error| {
        Error::invalid(error)
            .at(format!("cannot listen on {address}"))
            .hint("choose another with --listen HOST:PORT")
    })?;
    Ok((listener, address))
}

/// A server makes no store, since no one would see the owner's token.
fn open(app: &App) -> Result<Engine> {
    let missing = || {
        Error::not_found(format!("there is no store at {}", app.config.store))
            .hint("run `atodds init`, which prints the owner's token")
    };
    if !app.has_store() {
        return Err(missing());
    }
    let engine = app.open_store()?;
    if !engine.has_owner()? {
        return Err(missing());
    }
    Ok(engine)
}

fn origin(url: &str) -> Result<String> {
    let uri = address::parse_url(url).map_err(|error| error.at("--public-url"))?;
    if uri.path() != "/" || uri.query().is_some() {
        return Err(Error::invalid("--public-url takes no path")
            .hint("give the server a host name of its own"));
    }
    Ok(uri.to_string().trim_end_matches('/').to_lowercase())
}

pub fn run(app: &App, args: &Serve) -> Result<()> {
    atodds_server::start_logging(args.log_level.parse().map_err(Error::invalid)?);
    let public_url = args.public_url.as_deref().map(origin).transpose()?;
    let engine = open(app)?;
    let (listener, address) = listen(&args.listen)?;
    app.detector.yield_to_reads();
    if let Err(missing) = app.detector.load_models()
        && app.config.profile != Profile::None
    {
        tracing::warn!(
            reason = missing.reason,
            "serving with rules alone until the models load"
        );
    }
    app.detector.keep_trying();
    let options = Options {
        witness: None,
        mcp: mcp::answer_http,
        rate_limit: args.rate_limit,
        queue: args.queue.into(),
        public_url,
    };
    atodds_server::run(engine, listener, &options, || {
        let url = format!("http://{address}");
        tracing::info!(url, store = %app.config.store, version = env!("CARGO_PKG_VERSION"), "listening");
        if !address.ip().is_loopback() {
            tracing::warn!(
                "this address is not loopback and has no TLS, so keep it behind a TLS proxy"
            );
        }
        let _: Result<()> = app.out.show(&serde_json::json!({ "url": url }), || {
            format!("Listening on {url}")
        });
    })
}
