//! Reads the knowledge graph of the MCP reference memory server, one entity or relation at a time.

use serde_json::{Map, Value};

/// Returns a sentence for each observation or relation, or `None` if the record is neither.
pub fn sentences(record: &Map<String, Value>) -> Option<Vec<String>> {
    let text = |name: &str| record.get(name)?.as_str();
    // The server asks models to write relations with underscores.
    let spaced = |name: &str| Some(text(name)?.replace('_', " "));
    if let Some(relation) = spaced("relationType") {
        return Some(vec![format!(
            "{} {relation} {}",
            text("from")?,
            text("to")?
        )]);
    }
    let name = text("name").filter(|_| record.contains_key("entityType"))?;
    let observations = record.get("observations")?.as_array()?;
    let sentence = |observation: &Value| {
        let observation = observation.as_str()?.trim();
        Some(if observation.starts_with(name) {
            observation.to_owned()
        } else {
            format!("{name}: {observation}")
        })
    };
    let written = observations.iter().filter(|observation| {
        observation
            .as_str()
            .is_none_or(|text| !text.trim().is_empty())
    });
    written.map(sentence).collect()
}
