//! Keyword arguments, which arrive as a JSON object.

use std::fmt::Display;
use std::str::FromStr;

use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::failure::Failure;

/// Reads options whose fields all have defaults.
pub fn from_json<T: DeserializeOwned>(text: &str) -> Result<T, Failure> {
    let fields: Map<String, Value> = serde_json::from_str(text).map_err(Failure::value)?;
    // Serde does not name the field of a wrong value, so each is first read alone.
    for (name, value) in &fields {
        if let Err(error) = serde_json::from_value::<T>(json!({ name: value })) {
            return Err(refusal(name, &error.to_string()));
        }
    }
    serde_json::from_value(fields.into()).map_err(Failure::value)
}

fn refusal(name: &str, cause: &str) -> Failure {
    if cause.starts_with("unknown field") {
        Failure::Type(format!("unexpected keyword argument '{name}'"))
    } else if cause.starts_with("invalid type") {
        Failure::Type(cause.to_owned()).at(name)
    } else {
        Failure::value(cause).at(name)
    }
}

/// Reads the name of a choice, if one is given.
pub fn choice<T: FromStr<Err: Display>>(name: Option<&str>) -> Result<Option<T>, Failure> {
    name.map(str::parse).transpose().map_err(Failure::value)
}
