//! Reads a connection URL, with libpq's meanings for `sslmode` and `sslrootcert`.

use std::{net::IpAddr, time::Duration};

use atodds_core::{Error, Result};
use percent_encoding::percent_decode_str;
use postgres::{
    Client, Config,
    config::{Host, SslMode},
};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::{password_file, tls};
use crate::store::error::DatabaseResult;

const DEFAULT_POOL_SIZE: usize = 16;

pub struct Connector {
    config: Config,
    tls: MakeRustlsConnect,
    pub pool_size: usize,
}

/// The query of a URL. The options that atodds does not read itself go to the driver.
struct UrlOptions<'a> {
    mode: Option<&'a str>,
    roots: Option<String>,
    /// The files of a client certificate and of its key.
    identity: [Option<String>; 2],
    password_file: Option<String>,
    pool_size: usize,
    others: Vec<&'a str>,
}

fn decoded(value: &str) -> String {
    percent_decode_str(value).decode_utf8_lossy().into_owned()
}

impl<'a> UrlOptions<'a> {
    fn parse(query: &'a str) -> Result<Self> {
        let mut options = Self {
            mode: None,
            roots: None,
            identity: [None, None],
            password_file: None,
            pool_size: DEFAULT_POOL_SIZE,
            others: Vec::new(),
        };
        for pair in query.split('&').filter(|pair| !pair.is_empty()) {
            match pair.split_once('=').unwrap_or((pair, "")) {
                ("sslmode", value) => options.mode = Some(value),
                ("sslrootcert", path) => options.roots = Some(decoded(path)),
                ("pool_size", size) => {
                    let size = size.parse().ok().filter(|size| (2..=1_000).contains(size));
                    options.pool_size =
                        size.ok_or_else(|| Error::invalid("`pool_size` must be from 2 to 1000"))?;
                }
                // Other drivers need this behind a pooler, so hosts put it in their URLs.
                ("pgbouncer", _) => {}
                // Prisma's URLs name a schema, and atodds has its own. Nothing here speaks GSSAPI.
                ("schema", _) | ("gssencmode", "disable" | "prefer") => {}
                ("sslcert", path) => options.identity[0] = Some(decoded(path)),
                ("sslkey", path) => options.identity[1] = Some(decoded(path)),
                ("passfile", path) => options.password_file = Some(decoded(path)),
                _ => options.others.push(pair),
            }
        }
        Ok(options)
    }
}

impl Connector {
    pub fn parse(url: &str) -> Result<Self> {
        let (address, query) = url.split_once('?').unwrap_or((url, ""));
        let UrlOptions {
            mode,
            roots,
            identity,
            password_file,
            pool_size,
            others,
        } = UrlOptions::parse(query)?;
        let mut config: Config = format!("{address}?{}", others.join("&")).parse().map_err(|error| {
            let cause = std::error::Error::source(&error).map(ToString::to_string);
            Error::invalid(format!("the URL is not valid: {}", cause.unwrap_or_default()))
                .hint("write postgres://USER:PASSWORD@HOST:PORT/DATABASE, with the password percent-encoded")
        })?;
        let mode = mode.unwrap_or_else(|| default_mode(config.get_hosts()));
        let verifies = match mode {
            "disable" | "allow" | "prefer" | "require" => roots.is_some(),
            "verify-ca" | "verify-full" => true,
            _ => {
                return Err(Error::invalid(
                    "`sslmode` must be disable, prefer, require or verify-full",
                ));
            }
        };
        config.ssl_mode(match mode {
            "disable" => SslMode::Disable,
            "allow" | "prefer" if !verifies => SslMode::Prefer,
            _ => SslMode::Require,
        });
        set_timeouts_and_name(&mut config, &others);
        if config.get_password().is_none()
            && let Some(password) = std::env::var("PGPASSWORD")
                .ok()
                .or_else(|| password_file::password_for(&config, password_file))
        {
            config.password(password);
        }
        let tls = tls::config(
            verifies,
            roots.as_deref().filter(|roots| *roots != "system"),
            identity,
        )?;
        Ok(Self {
            config,
            tls: MakeRustlsConnect::new(tls),
            pool_size,
        })
    }

    pub fn connect(&self) -> DatabaseResult<Client> {
        Ok(self.config.connect(self.tls.clone())?)
    }
}

fn set_timeouts_and_name(config: &mut Config, given: &[&str]) {
    if config.get_connect_timeout().is_none() {
        config.connect_timeout(Duration::from_secs(5));
    }
    if config.get_application_name().is_none() {
        config.application_name("atodds");
    }
    if given
        .iter()
        .any(|pair| pair.starts_with("keepalives") || pair.starts_with("tcp_user_timeout"))
    {
        return;
    }
    // A database that vanishes without closing its sockets is given up within a minute.
    let timeout = Duration::from_secs(20);
    config
        .keepalives_idle(timeout)
        .keepalives_interval(timeout / 4)
        .tcp_user_timeout(timeout * 2);
}

/// Unlike libpq's default, this sends no password across the internet to an unverified host.
fn default_mode(hosts: &[Host]) -> &'static str {
    let is_remote = |host: &Host| match host {
        Host::Tcp(name) => match name.parse() {
            Ok(IpAddr::V4(address)) => !address.is_loopback() && !address.is_private(),
            Ok(IpAddr::V6(address)) => !address.is_loopback() && !address.is_unique_local(),
            // A name with no dot, or with one of these endings, is on the machine's own network.
            Err(_) => {
                name.contains('.')
                    && ![".local", ".internal", ".svc"]
                        .iter()
                        .any(|end| name.ends_with(end))
            }
        },
        #[cfg(unix)]
        Host::Unix(_) => false,
    };
    if hosts.iter().any(is_remote) {
        "verify-full"
    } else {
        "prefer"
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_host_across_the_internet_is_verified_unless_the_url_says_otherwise() {
        for (place, mode) in [
            ("db.example.org/app", SslMode::Require),
            ("db.example.org/app?sslmode=prefer", SslMode::Prefer),
            ("postgres/app", SslMode::Prefer),
            ("127.0.0.1:5432/app", SslMode::Prefer),
        ] {
            let connector = Connector::parse(&format!("postgres://ada@{place}")).unwrap();
            assert_eq!(connector.config.get_ssl_mode(), mode, "{place}");
        }
    }
}
