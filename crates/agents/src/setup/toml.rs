//! Edits Codex's `config.toml` in place, keeping its comments.

use atodds_core::{Error, Result};
use atodds_scan::files::line_at;
use toml_edit::{Array, DocumentMut, Item, Table, value};

use super::variables;

pub fn set_server(text: &str, program: Option<&str>) -> Result<String> {
    let mut document: DocumentMut = text.parse().map_err(|error: toml_edit::TomlError| {
        let line = line_at(text, error.span().map_or(0, |span| span.start));
        Error::invalid(error.message()).at(format!("line {line}"))
    })?;
    let unchanged = document.to_string();
    let mistyped = || Error::invalid("`mcp_servers` is not a table of tables");
    let mut new = Table::new();
    new.set_implicit(true);
    let servers = document
        .entry("mcp_servers")
        .or_insert(Item::Table(new))
        .as_table_like_mut()
        .ok_or_else(mistyped)?;
    match program {
        None => drop(servers.remove("atodds")),
        Some(program) => {
            let server = servers
                .entry("atodds")
                .or_insert(toml_edit::table())
                .as_table_like_mut()
                .ok_or_else(mistyped)?;
            if server.get("command").and_then(Item::as_str) != Some(program) {
                server.insert("command", value(program));
            }
            server
                .entry("args")
                .or_insert(value(Array::from_iter(["mcp", "--host", "codex"])));
            let listed = server.entry("env_vars").or_insert(value(Array::new()));
            forward_variables(
                listed
                    .as_array_mut()
                    .ok_or_else(|| Error::invalid("`env_vars` is not a list"))?,
            );
        }
    }
    Ok(match document.to_string() {
        edited if edited == unchanged => text.to_owned(),
        edited if text.contains("\r\n") => edited.replace("\r\n", "\n").replace('\n', "\r\n"),
        edited => edited,
    })
}

/// Codex passes a server only the variables that its settings list.
fn forward_variables(listed: &mut Array) {
    let names = [
        &variables::OURS[..],
        &variables::LIKE_SECRETS,
        &variables::FOLDERS_AND_NETWORK,
    ];
    for name in names.concat() {
        if listed.iter().all(|known| known.as_str() != Some(name)) {
            listed.push_formatted(toml_edit::Value::from(name).decorated("\n  ", ""));
            listed.set_trailing("\n");
            listed.set_trailing_comma(true);
        }
    }
}
