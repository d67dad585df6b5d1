//! Launch composition and the checking of rules, for the page.
//! Everything crosses as JSON text, in the wire's own types; ui/src/wasm/index.ts is the typed side.

use reins_types::rules;
use serde_json::{from_str, to_string};
use wasm_bindgen::prelude::{JsError, wasm_bindgen};

type Json = Result<String, JsError>;

#[wasm_bindgen]
pub fn agents(settings: &str) -> Json {
    Ok(to_string(&reins_launch::agents(&from_str(settings)?))?)
}

#[wasm_bindgen]
pub fn preview(settings: &str, machine: &str, request: &str) -> Json {
    Ok(to_string(&reins_launch::preview(&from_str(settings)?, &from_str(machine)?, &from_str(request)?))?)
}

#[wasm_bindgen]
pub fn needs(settings: &str, machine: &str, request: &str) -> Json {
    Ok(to_string(&reins_launch::needs(&from_str(settings)?, &from_str(machine)?, &from_str(request)?))?)
}

#[wasm_bindgen]
pub fn exceptions(settings: &str, machine: &str) -> Json {
    Ok(to_string(&reins_launch::exceptions(&from_str(settings)?, &from_str(machine)?))?)
}

#[wasm_bindgen]
pub fn deciding_project(settings: &str, folder: &str) -> Json {
    Ok(to_string(&reins_launch::deciding_project(&from_str(settings)?, &from_str::<String>(folder)?))?)
}

#[wasm_bindgen]
pub fn rule_problem(rule: &str, kind: &str) -> Json {
    Ok(to_string(
        &rules::parse_rule_as(&from_str::<String>(rule)?, from_str(kind)?, reins_launch::tools()).err(),
    )?)
}
