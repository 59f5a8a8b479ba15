//! Edits a JSON settings file in place, keeping its comments, order and layout.

use std::slice;

use atodds_core::{Error, Result};
use jsonc_parser::{
    ParseOptions,
    cst::{CstInputValue, CstNode, CstObject, CstRootNode},
};
use serde_json::Value;

const NAME: &str = "atodds";

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(truth) => CstInputValue::Bool(*truth),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(fields) => CstInputValue::Object(
            fields
                .iter()
                .map(|(name, field)| (name.clone(), input(field)))
                .collect(),
        ),
    }
}

fn value_of(node: &CstNode) -> Option<Value> {
    serde_json::from_str(&node.to_string()).ok()
}

/// Most hosts take comments and trailing commas, and nothing else that JSON lacks.
fn parse(text: &str) -> Result<CstRootNode> {
    let options = ParseOptions {
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        ..ParseOptions::default()
    };
    CstRootNode::parse(text, &options).map_err(Error::invalid)
}

pub fn require_strict(text: &str) -> Result<()> {
    match serde_json::from_str::<Value>(text) {
        Err(error) if !text.trim().is_empty() => Err(Error::invalid(format!(
            "line {}: it is not strict JSON, with no comments or trailing commas, so the host passes over it",
            error.line()
        ))),
        _ => Ok(()),
    }
}

fn edit(text: &str, key: &str, change: impl FnOnce(&CstObject) -> Option<()>) -> Result<String> {
    let root = parse(text)?;
    let changed = root
        .object_value_or_create()
        .and_then(|object| change(&object));
    changed.ok_or_else(|| {
        Error::invalid(format!(
            "`{key}`, or what it holds, is not of the type that the host documents"
        ))
    })?;
    Ok(root.to_string())
}

/// Takes out a key whose value has nothing left in it, not even a comment.
fn prune(object: &CstObject, key: &str) {
    let is_empty = |node: CstNode| {
        node.to_string()
            .chars()
            .all(|c| c.is_whitespace() || "[]{}".contains(c))
    };
    if let Some(property) = object
        .get(key)
        .filter(|property| property.value().is_some_and(is_empty))
    {
        property.remove();
    }
}

/// Adds our server's entry, or removes it if `entry` is `None`. The arguments and other keys of an
/// existing entry, such as `env`, are the user's and stay.
pub fn set_server(text: &str, key: &str, entry: Option<&Value>) -> Result<String> {
    let Some(entry) = entry else {
        return removing(text, |root| {
            root.object_value(key)?.get(NAME)?.remove();
            prune(root, key);
            Some(())
        });
    };
    edit(text, key, |root| {
        let server = root
            .object_value_or_create(key)?
            .object_value_or_create(NAME)?;
        for (name, value) in entry.as_object()? {
            match server.get(name) {
                Some(known)
                    if known.value().as_ref().and_then(value_of).as_ref() == Some(value) => {}
                Some(known) if name == "args" && known.to_string().contains("\"mcp\"") => {}
                Some(known)
                    if name == "command"
                        && value.is_array()
                        && known.to_string().contains("\"mcp\"") => {}
                Some(_) if name == "env" => {
                    let env = server.object_value(name)?;
                    for (variable, value) in value.as_object()? {
                        if env.get(variable).is_none() {
                            env.append(variable, input(value));
                        }
                    }
                }
                Some(known) => known.set_value(input(value)),
                None => drop(server.append(name, input(value))),
            }
        }
        Some(())
    })
}

/// Applies `remove`, and returns the text unchanged if that finds nothing.
fn removing(text: &str, remove: impl FnOnce(&CstObject) -> Option<()>) -> Result<String> {
    let root = parse(text)?;
    Ok(root
        .object_value()
        .and_then(|object| remove(&object))
        .map_or_else(|| text.to_owned(), |()| root.to_string()))
}

fn is_our_command(hook: &CstNode) -> bool {
    let command = hook
        .as_object()
        .and_then(|object| value_of(&object.get("command")?.value()?));
    command
        .as_ref()
        .and_then(Value::as_str)
        .is_some_and(|command| command.contains(NAME) && command.contains(" hook --host "))
}

/// Returns the whole entry if all of it is ours, and otherwise our hooks in its group.
fn ours_in(entry: CstNode) -> Vec<CstNode> {
    let group = entry
        .as_object()
        .and_then(|object| object.array_value("hooks"))
        .map(|array| array.elements());
    match group {
        Some(group) if group.is_empty() || !group.iter().all(is_our_command) => {
            group.into_iter().filter(is_our_command).collect()
        }
        Some(_) => vec![entry],
        None if is_our_command(&entry) => vec![entry],
        None => Vec::new(),
    }
}

fn our_hooks(hooks: &CstObject, event: &str) -> Vec<CstNode> {
    hooks
        .array_value(event)
        .into_iter()
        .flat_map(|array| array.elements())
        .flat_map(ours_in)
        .collect()
}

/// Gives the event our one hook, or none if `entry` is `None`.
pub fn set_hook(
    text: &str,
    event: &str,
    entry: Option<&Value>,
    version: Option<u32>,
) -> Result<String> {
    let Some(entry) = entry else {
        return removing(text, |root| {
            let hooks = root.object_value("hooks")?;
            let ours = our_hooks(&hooks, event);
            if ours.is_empty() {
                return None;
            }
            ours.into_iter().for_each(CstNode::remove);
            prune(&hooks, event);
            prune(root, "hooks");
            if version.is_some()
                && root.properties().len() == 1
                && let Some(alone) = root.get("version")
            {
                alone.remove();
            }
            Some(())
        });
    };
    let command = entry
        .pointer("/hooks/0/command")
        .unwrap_or(&entry["command"])
        .to_string();
    edit(text, "hooks", |root| {
        if let Some(version) = version
            && root.get("version").is_none()
        {
            root.insert(0, "version", input(&version.into()));
        }
        let hooks = root.object_value_or_create("hooks")?;
        let ours = our_hooks(&hooks, event);
        if !matches!(&ours[..], [only] if only.to_string().contains(&command)) {
            ours.into_iter().for_each(CstNode::remove);
            hooks.array_value_or_create(event)?.append(input(entry));
        }
        Some(())
    })
}

fn is_among(names: &[String], node: &CstNode) -> bool {
    value_of(node).is_some_and(|value| names.iter().any(|name| value == **name))
}

pub fn add_to_list(text: &str, [outer, inner]: [&str; 2], names: &[String]) -> Result<String> {
    edit(text, outer, |root| {
        let list = root
            .object_value_or_create(outer)?
            .array_value_or_create(inner)?;
        if list.elements().is_empty() {
            list.ensure_multiline();
        }
        for name in names {
            if !list
                .elements()
                .iter()
                .any(|known| is_among(slice::from_ref(name), known))
            {
                list.append(CstInputValue::String(name.clone()));
            }
        }
        Some(())
    })
}

pub fn remove_from_list(text: &str, [outer, inner]: [&str; 2], names: &[String]) -> Result<String> {
    removing(text, |root| {
        let object = root.object_value(outer)?;
        let mut ours = object.array_value(inner)?.elements();
        ours.retain(|known| is_among(names, known));
        if ours.is_empty() {
            return None;
        }
        ours.into_iter().for_each(CstNode::remove);
        prune(&object, inner);
        prune(root, outer);
        Some(())
    })
}
