//! Collects what the readers of the three formats find.

use std::collections::BTreeSet;

use atodds_core::{
    Error, Result,
    records::{Row, field_key},
    text::excerpt,
};
use serde_json::{Map, Value};

use super::{
    fields::draft_named,
    renaming::{Names, field},
};

#[derive(Debug, Default)]
pub struct Parsed {
    pub rows: Vec<Row>,
    /// For each row, the user whose memory it is, if the file says.
    pub users: Vec<Option<String>>,
    /// Each warning names something in the file that was left out of the rows.
    pub warnings: Vec<String>,
}

impl Parsed {
    /// Keeps the rows of one user. Fails if the file has several users' rows and none was chosen.
    pub fn keep_one_user(&mut self, chosen: Option<&str>) -> Result<()> {
        let users: BTreeSet<&str> = self.users.iter().flatten().map(String::as_str).collect();
        let some: Vec<String> = users.iter().take(10).map(|user| excerpt(user)).collect();
        match chosen {
            None if users.len() <= 1 => Ok(()),
            None => Err(Error::invalid(format!(
                "it holds the memories of {} users, such as {}",
                users.len(),
                some.join(", ")
            ))
            .hint("import one with --user, each into its own --project; --all-users mixes them")),
            Some(user) if !users.contains(user) => {
                Err(Error::invalid(format!("it has no user {}", excerpt(user))))
            }
            Some(user) => {
                let mut owners = self.users.iter();
                self.rows.retain(|_| {
                    owners
                        .next()
                        .is_some_and(|owner| owner.as_deref() == Some(user))
                });
                Ok(())
            }
        }
    }
}

/// Collects rows from one of the readers.
pub struct Rows<'a> {
    pub name: &'a str,
    pub names: &'a Names,
    pub parsed: Parsed,
    /// The line and `key` of each row.
    pub keys: Vec<(usize, Option<String>)>,
    pub ignored_fields: BTreeSet<String>,
}

impl Rows<'_> {
    pub fn error(&self, line: usize, error: Error) -> Error {
        let hint = error
            .hint
            .clone()
            .unwrap_or_else(|| "nothing was written; correct the line and run it again".into());
        error.at(format!("line {line}")).hint(hint)
    }

    pub fn add(&mut self, line: usize, mut fields: Map<String, Value>) -> Result<()> {
        let text_of = |name: &str| {
            let (_, value) = field(&fields, name).filter(|(_, value)| !value.is_null())?;
            Some(
                value
                    .as_str()
                    .map_or_else(|| value.to_string(), str::to_owned),
            )
        };
        self.keys.push((line, text_of("key")));
        self.parsed.users.push(text_of("user_id"));
        fields.retain(|name, _| field_key(name) != "userid");
        let (draft, ignored) =
            draft_named(fields, self.names).map_err(|error| self.error(line, error))?;
        self.ignored_fields.extend(ignored);
        self.parsed.rows.push(Row {
            place: format!("{}:{line}", self.name),
            draft,
        });
        Ok(())
    }

    pub fn add_text(&mut self, line: usize, text: &str) -> Result<()> {
        let name = self.names.text.as_deref().unwrap_or("text");
        self.add(line, Map::from_iter([(name.to_owned(), text.into())]))
    }

    pub fn skip(&mut self, line: usize, what: &str) {
        self.parsed
            .warnings
            .push(format!("{}: line {line}: skipped {what}", self.name));
    }
}

pub fn is_fence(line: &str) -> bool {
    line.trim_start().starts_with("```")
}
