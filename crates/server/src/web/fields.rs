//! The fields of a form or a query.

use std::str::FromStr;

use atodds_api::parse;
use atodds_core::{Error, Result};
use serde::de::DeserializeOwned;

use super::guard::TOKEN_FIELD;

/// Names one showing of a form, so that sending it twice does its act once.
pub const ONCE: &str = "once";
/// The project's last event when the form was shown.
pub const SEEN: &str = "seen";
/// Every form has these.
pub const OWN_FIELDS: [&str; 3] = [TOKEN_FIELD, ONCE, SEEN];

#[derive(Clone, Default)]
pub struct Fields(Vec<(String, String)>);

impl Fields {
    pub fn new(mut pairs: Vec<(String, String)>) -> Result<Self> {
        // A browser sends each line break of a text area as CR LF.
        for (_, value) in &mut pairs {
            *value = value.replace("\r\n", "\n");
        }
        let fields = Self(pairs);
        if fields.0.iter().any(|(_, value)| value.contains('\0')) {
            return Err(Error::invalid("a field holds a NUL character"));
        }
        Ok(fields)
    }

    pub fn pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0
            .iter()
            .map(|(name, value)| (name.as_str(), value.as_str()))
    }

    pub fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        self.0
            .iter()
            .filter(move |(key, _)| key == name)
            .map(|(_, value)| value.as_str())
    }

    /// Returns a field as it was typed, so that it can be shown again.
    pub fn text<'a>(&'a self, name: &'a str) -> &'a str {
        self.all(name).next().unwrap_or_default()
    }

    /// Returns a field trimmed, or None if it was left empty.
    pub fn get(&self, name: &str) -> Option<String> {
        let text = self.text(name).trim();
        if text.is_empty() {
            None
        } else {
            Some(text.to_owned())
        }
    }

    /// Splits a field into its trimmed items, and leaves out the empty ones.
    pub fn list(&self, name: &str, separator: char) -> Vec<String> {
        self.text(name)
            .split(separator)
            .map(str::trim)
            .filter(|item| !item.is_empty())
            .map(str::to_owned)
            .collect()
    }

    pub fn number<T: FromStr>(&self, name: &str) -> Result<Option<T>> {
        self.get(name)
            .map(|text| {
                text.parse()
                    .map_err(|_| Error::invalid(format!("`{name}` must be a whole number")))
            })
            .transpose()
    }

    /// Reads a field as an id, or as a value of an enum.
    pub fn choice<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        self.get(name)
            .map(|text| parse(text.into()).map_err(|error| error.at(name)))
            .transpose()
    }

    pub fn required<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        self.choice(name)?
            .ok_or_else(|| Error::invalid(format!("`{name}` is needed")))
    }

    /// Returns the same query, for another page of its list.
    pub fn with_cursor(&self, cursor: Option<&str>) -> String {
        let is_dropped = |name: &str| {
            ["cursor", "done", "id", "claim"].contains(&name) || OWN_FIELDS.contains(&name)
        };
        let kept = self.pairs().filter(|(name, _)| !is_dropped(name));
        let mut query = form_urlencoded::Serializer::new(String::new());
        query.extend_pairs(kept);
        if let Some(cursor) = cursor {
            query.append_pair("cursor", cursor);
        }
        format!("?{}", query.finish())
    }
}
