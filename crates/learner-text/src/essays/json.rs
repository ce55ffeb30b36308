//! One line of JSON Lines.

use serde_json::{Map, Number, Value};
use text_input::{Error, Line};

use super::{Essay, EssayFields, EssayId, MAX_ESSAY_BYTES, position, too_long};

type Object = Map<String, Value>;

pub fn read(line: Line<'_>, fields: &EssayFields) -> Essay {
    if line.text().len() > MAX_ESSAY_BYTES {
        return Essay::new(line.location(), None, Err(too_long(line.location())));
    }
    if line.text().trim().is_empty() {
        return Essay::new(line.location(), None, Ok(String::new()));
    }
    // Bytes that did not decode spoil the text, and the id can still say whose it was.
    let object = serde_json::from_str(&line.text().replace('\0', "\u{fffd}")).map_err(|error| {
        let reason = error.to_string().replace("line 1 column", "byte");
        line.malformed(format!("a JSON object on one line ({reason})"), line.text())
    });
    let (id, text) = match object.and_then(|object| Ok((id(&object, fields, line)?, object))) {
        Ok((id, object)) => (id, text(&object, fields, line)),
        Err(error) => (None, Err(error)),
    };
    Essay::new(line.location(), id, line.check().and(text))
}

fn field<'a>(object: &'a Object, name: &str) -> Option<&'a Value> {
    object.values().nth(position(object.keys(), name)?)
}

fn id(object: &Object, fields: &EssayFields, line: Line<'_>) -> Result<Option<EssayId>, Error> {
    let name = fields.id_name();
    match field(object, name) {
        Some(Value::String(text)) => Ok(Some(EssayId::Text(text.clone()))),
        Some(Value::Number(number)) if is_rounded(number) => {
            Err(line.malformed(format!("quotes around so long a number in `{name}`"), line.text()))
        }
        Some(Value::Number(number)) => Ok(Some(EssayId::Number(number.clone()))),
        Some(Value::Null) => Ok(None),
        None if fields.id.is_none() => Ok(None),
        None => Err(absent(object, name, line)),
        Some(other) => {
            Err(line.malformed(format!("a string or a number in `{name}`"), &other.to_string()))
        }
    }
}

/// A whole number past 64 bits is read as a float, which other ids would round to as well.
fn is_rounded(number: &Number) -> bool {
    number.is_f64() && number.as_f64().is_some_and(|value| value.abs() >= 2f64.powi(53))
}

fn text(object: &Object, fields: &EssayFields, line: Line<'_>) -> Result<String, Error> {
    let name = &fields.text;
    match field(object, name) {
        Some(Value::String(text)) => Ok(text.clone()),
        Some(other) => Err(line.malformed(format!("a string in `{name}`"), &other.to_string())),
        None => Err(absent(object, name, line)),
    }
}

fn absent(object: &Object, name: &str, line: Line<'_>) -> Error {
    let names: Vec<_> = object.keys().map(String::as_str).collect();
    line.malformed(format!("a field named `{name}`"), &names.join(", "))
}
