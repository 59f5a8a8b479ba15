//! Mends the arguments that models and gateways commonly send with the wrong type.

use serde_json::{Map, Value};

use super::tools;

/// Gives each argument the type that the tool's schema names, where its meaning is plain. Any other
/// is left as it is, to be refused by name.
pub fn coerced(tool: &str, mut arguments: Map<String, Value>) -> Map<String, Value> {
    let Some(tool) = tools::ALL.iter().find(|known| known.name == tool) else {
        return arguments;
    };
    let schema = |key: &str| tool.input_schema.get(key).unwrap_or(&Value::Null);
    let required = schema("required").as_array().map_or(&[][..], Vec::as_slice);
    // Some models fill in every optional field, with an empty string where they have nothing to say.
    arguments.retain(|name, value| {
        let is_blank = value.as_str().is_some_and(|text| text.trim().is_empty());
        !is_blank || required.iter().any(|needed| needed == name)
    });
    for (name, value) in &mut arguments {
        let wanted = schema("properties")[name]["type"]
            .as_str()
            .unwrap_or_default();
        if let Some(mended) = value
            .as_str()
            .and_then(|text| from_text(text.trim(), wanted))
        {
            *value = mended;
        }
        // JSON has one type of number, so a whole one may come as 5.0.
        if let Some(number) = value
            .as_f64()
            .filter(|number| wanted == "integer" && number.fract() == 0.0 && *number >= 0.0)
        {
            *value = (number as u64).into();
        }
    }
    arguments
}

fn from_text(text: &str, wanted: &str) -> Option<Value> {
    match wanted {
        "boolean" => text.to_lowercase().parse::<bool>().ok().map(Value::from),
        "integer" | "number" => serde_json::from_str(text).ok().filter(Value::is_number),
        "array" => {
            let list = serde_json::from_str(text).ok().filter(Value::is_array);
            Some(list.unwrap_or_else(|| Value::from(vec![text])))
        }
        _ => None,
    }
}
