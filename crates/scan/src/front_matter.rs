//! Reads the few keys of front matter that hosts use. Editors write `globs: *.ts`, which a YAML
//! parser would refuse.

use std::collections::HashMap;

use atodds_core::limits::LINE_CHARS;

const MOST_GLOBS: usize = 200;

#[derive(Debug, Default)]
pub struct FrontMatter {
    values: HashMap<String, String>,
    /// How many bytes of the file it takes.
    pub length: usize,
    pub fault: Option<&'static str>,
}

fn entry(line: &str) -> Option<(&str, &str)> {
    let is_key = |key: &str| key.chars().all(|c| c.is_alphanumeric() || "_-".contains(c));
    line.split_once(':')
        .filter(|(key, _)| !key.is_empty() && is_key(key))
}

impl FrontMatter {
    pub fn read(text: &str) -> Self {
        let mut front = Self::default();
        let mut lines = text.split_inclusive('\n');
        let Some(opening) = lines.next().filter(|line| line.trim_end() == "---") else {
            return front;
        };
        let (mut key, mut read, mut well_formed) = (String::new(), opening.len(), true);
        front.length = read;
        for line in lines {
            read += line.len();
            if ["---", "..."].contains(&line.trim_end()) {
                front.length = read;
                front.check_paths();
                return front;
            }
            if well_formed && let Some((name, value)) = entry(line) {
                key = name.to_owned();
                front.values.insert(key.clone(), value.trim().to_owned());
            } else if line.starts_with([' ', '\t', '-', ']']) && well_formed {
                let item = line.trim().trim_start_matches("- ");
                front
                    .values
                    .entry(key.clone())
                    .or_default()
                    .push_str(&format!(",{item}"));
            } else if line.trim().is_empty() || line.starts_with('#') {
                // After a gap or a comment, only another key shows that the body has not begun.
                key.clear();
                continue;
            } else {
                well_formed = false;
            }
            if well_formed && !key.is_empty() {
                front.length = read;
            }
        }
        front.fault = Some("its front matter is never closed");
        front
    }

    fn check_paths(&mut self) {
        for key in ["paths", "globs", "applyTo"] {
            let is_broken = |value: &String| {
                let count = |c| value.matches(c).count();
                count('[') != count(']') || count('{') != count('}') || count('"') % 2 == 1
            };
            let globs = self.list(key);
            let is_huge =
                globs.len() > MOST_GLOBS || globs.iter().any(|glob| glob.len() > LINE_CHARS);
            if is_huge || self.values.get(key).is_some_and(is_broken) {
                self.values.insert(key.into(), "**".into());
                self.fault =
                    Some("its list of paths cannot be read, so it is taken to apply to all");
            }
        }
    }

    pub fn has(&self, key: &str) -> bool {
        self.text(key).is_some_and(|value| !value.is_empty())
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        let value = self.values.get(key)?.split(" #").next()?;
        Some(value.trim().trim_matches(['"', '\'']))
    }

    /// Returns a key's text, whether it stands at the top or one level down, under `group`.
    pub fn text_in(&self, group: &str, key: &str) -> Option<&str> {
        let nested = || {
            let mut entries = self.values.get(group)?.split(',').filter_map(entry);
            let (_, value) = entries.find(|(name, _)| *name == key)?;
            Some(value.trim().trim_matches(['"', '\'']))
        };
        self.text(key).or_else(nested)
    }

    pub fn is(&self, key: &str, wanted: &str) -> bool {
        self.text(key)
            .is_some_and(|value| value.eq_ignore_ascii_case(wanted))
    }

    /// Reads a value that is a YAML list, or a text with commas.
    pub fn list(&self, key: &str) -> Vec<String> {
        let value = self
            .values
            .get(key)
            .map_or("", |value| value.trim_matches(','));
        let value = value
            .strip_prefix('[')
            .and_then(|rest| rest.strip_suffix(']'))
            .unwrap_or(value);
        atodds_core::scope::split_globs(value)
            .into_iter()
            .filter_map(|item| item.split(" #").next())
            .map(|item| {
                item.trim()
                    .trim_matches(['"', '\''])
                    .trim_start_matches("./")
                    .to_owned()
            })
            .filter(|item| !item.is_empty() && !item.starts_with('#'))
            .collect()
    }
}
