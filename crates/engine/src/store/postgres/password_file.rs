//! Looks a password up in libpq's password file, whose lines are `host:port:database:user:password`.

use std::{env, fs, path::PathBuf};

use postgres::{Config, config::Host};

const DEFAULT_PORT: u16 = 5432;

/// `named` is the URL's `passfile`. As in libpq, a file that others can read is passed over.
pub fn password_for(config: &Config, named: Option<String>) -> Option<String> {
    let path = named
        .map(PathBuf::from)
        .or_else(|| env::var_os("PGPASSFILE").map(PathBuf::from))
        .or_else(|| Some(env::home_dir()?.join(".pgpass")))?;
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::mode(&fs::metadata(&path).ok()?) & 0o077 != 0 {
        return None;
    }
    let host = match config.get_hosts().first()? {
        Host::Tcp(name) => name,
        #[cfg(unix)]
        Host::Unix(_) => "localhost",
    };
    let port = config.get_ports().first().unwrap_or(&DEFAULT_PORT);
    let user = config.get_user()?;
    let database = config.get_dbname().unwrap_or(user);
    let text = fs::read_to_string(path).ok()?;
    find(&text, [host, &port.to_string(), database, user])
}

fn find(text: &str, wanted: [&str; 4]) -> Option<String> {
    let fits = |(field, wanted): (&String, &str)| field == "*" || field == wanted;
    let mut rows = text.lines().map(fields_of);
    let row = rows.find(|row| row.len() > wanted.len() && row.iter().zip(wanted).all(fits))?;
    row.into_iter().nth(wanted.len())
}

/// A backslash makes the next character plain, so a field may hold a colon.
fn fields_of(line: &str) -> Vec<String> {
    let (mut fields, mut field, mut chars) = (Vec::new(), String::new(), line.chars());
    while let Some(c) = chars.next() {
        match c {
            ':' => fields.push(std::mem::take(&mut field)),
            '\\' => field.extend(chars.next()),
            _ => field.push(c),
        }
    }
    fields.push(field);
    fields
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_line_that_fits_gives_the_password() {
        let text =
            "# A comment\r\ndb:5433:*:*:wrong\r\ndb:*:app:ada:a\\:b\\\\c\r\n*:*:*:*:last\r\n";
        let of_user = |user| find(text, ["db", "5432", "app", user]);
        assert_eq!(of_user("ada").as_deref(), Some("a:b\\c"));
        assert_eq!(of_user("ben").as_deref(), Some("last"));
    }
}
