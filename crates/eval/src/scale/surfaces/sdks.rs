//! Calls a route through an SDK, in a process of that SDK's language.

use std::{
    fs,
    io::{BufRead, BufReader, Lines, Write},
    process::{Child, ChildStdout, Command, Stdio},
};

use serde_json::{Value, json};

use super::call::{Request, Timed};
use crate::support::{Result, repository};

pub struct Sdk {
    process: Child,
    printed: Lines<BufReader<ChildStdout>>,
    openapi: Value,
}

impl Sdk {
    /// Both need what their own tests install and build.
    pub fn python() -> Result<Self> {
        let python = repository().join("target/sdk-python/venv/bin/python");
        Self::start(Command::new(python).args(["-B", "sdk/python/bench.py"]))
    }

    pub fn typescript() -> Result<Self> {
        Self::start(Command::new("node").arg("sdk/typescript/scripts/bench.js"))
    }

    fn start(command: &mut Command) -> Result<Self> {
        let command = command
            .current_dir(repository())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        let mut process = command.spawn().map_err(|error| {
            format!("an SDK cannot be started, so run `scripts/test` first: {error}")
        })?;
        let output = process.stdout.take().ok_or("the SDK has no output")?;
        Ok(Self {
            process,
            printed: BufReader::new(output).lines(),
            openapi: serde_json::from_slice(&fs::read(repository().join("docs/openapi.json"))?)?,
        })
    }

    pub fn call(&mut self, url: &str, request: &Request) -> Result<Timed> {
        let (path, query) = request.path.split_once('?').unwrap_or((request.path, ""));
        let (operation, path_values) = self
            .operation_at(request.method, path)
            .ok_or("there is no such route")?;
        let mut fields = serde_json::from_str(request.body).unwrap_or(json!({}));
        for (name, text) in query.split('&').filter_map(|pair| pair.split_once('=')) {
            fields[name] = serde_json::from_str(text).unwrap_or(json!(text));
        }
        let call = json!({
            "url": url, "token": request.token, "project": request.project,
            "operation": operation, "pathValues": path_values, "fields": fields,
        });
        writeln!(
            self.process.stdin.as_ref().ok_or("the SDK has no input")?,
            "{call}"
        )?;
        let mut next_line =
            || -> Result<String> { Ok(self.printed.next().ok_or("the SDK has failed")??) };
        Ok(Timed {
            milliseconds: next_line()?.parse()?,
            reply: next_line()?,
        })
    }

    /// Returns the operation's id, and the values of its path's parameters.
    fn operation_at<'a>(&self, method: &str, path: &'a str) -> Option<(&Value, Vec<&'a str>)> {
        self.openapi["paths"]
            .as_object()?
            .iter()
            .find_map(|(template, operations)| {
                let pieces = || template.split('/').zip(path.split('/'));
                let is_same = template.split('/').count() == path.split('/').count()
                    && pieces().all(|(wanted, given)| wanted == given || wanted.starts_with('{'));
                let operation = operations.get(method.to_lowercase()).filter(|_| is_same)?;
                let values = pieces().filter(|(wanted, _)| wanted.starts_with('{'));
                Some((
                    &operation["operationId"],
                    values.map(|(_, given)| given).collect(),
                ))
            })
    }
}

impl Drop for Sdk {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        let _ = self.process.wait();
    }
}
