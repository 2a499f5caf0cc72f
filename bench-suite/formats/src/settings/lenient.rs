//! A deserializer over TOML values that takes the spellings people use, and speaks their language
//! when it cannot.

use std::fmt::Display;

use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{self, Deserializer, Expected, IntoDeserializer, Unexpected, Visitor};
use toml::{Table, Value};

use crate::error::quoted;
use crate::unknown_name;

#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub(super) struct Fault {
    pub message: String,
    pub missing_key: Option<&'static str>,
}

impl de::Error for Fault {
    fn custom<T: Display>(message: T) -> Self {
        Fault { message: message.to_string(), missing_key: None }
    }

    fn invalid_type(found: Unexpected, expected: &dyn Expected) -> Self {
        let found = match found {
            Unexpected::Str(text) => format!("the text {}", quoted(text)),
            Unexpected::Signed(number) => number.to_string(),
            Unexpected::Unsigned(number) => number.to_string(),
            Unexpected::Float(number) => format!("{number:?}"),
            Unexpected::Bool(truth) => truth.to_string(),
            Unexpected::Seq => "a list".to_owned(),
            Unexpected::Map => "a table".to_owned(),
            other => other.to_string(),
        };
        Fault::custom(format!("{found} is not usable; give {}", in_plain_words(expected)))
    }

    fn invalid_value(found: Unexpected, expected: &dyn Expected) -> Self {
        Fault::invalid_type(found, expected)
    }

    fn invalid_length(length: usize, expected: &dyn Expected) -> Self {
        Fault::custom(format!("a list of {length} is not usable; give {expected}"))
    }

    fn unknown_variant(given: &str, known: &'static [&'static str]) -> Self {
        Fault::custom(unknown_name("value", given, known))
    }

    fn unknown_field(given: &str, known: &'static [&'static str]) -> Self {
        Fault::custom(unknown_name("key", given, known))
    }

    fn missing_field(key: &'static str) -> Self {
        Fault { message: "this key is missing; add it".to_owned(), missing_key: Some(key) }
    }
}

fn in_plain_words(expected: &dyn Expected) -> String {
    let expected = expected.to_string();
    let plain = match expected.as_str() {
        "f32" | "f64" => "a number, such as 0.5",
        "u64" | "usize" => "a whole number that is not negative",
        "u8" | "u16" | "u32" => "a smaller whole number that is not negative",
        "i32" | "i64" => "a whole number",
        "a boolean" => "true or false",
        "a string" | "path string" => "text in quotes",
        "a sequence" => "a list in [brackets]",
        name if name.starts_with("struct ") || name == "a map" => "a table of keys",
        name if name.starts_with("enum ") => "a name in quotes",
        other => other,
    };
    plain.to_owned()
}

/// The number that a string holds, if it holds one, or else the value as it is.
pub fn unquoted(value: Value) -> Value {
    let inner = value.as_str().and_then(|text| {
        let whole = text.trim().parse().ok().map(Value::Integer);
        whole.or_else(|| text.trim().parse().ok().map(Value::Float))
    });
    inner.unwrap_or(value)
}

pub(super) struct Lenient(pub Value);

impl IntoDeserializer<'_, Fault> for Lenient {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

fn entries<'de>(
    table: Table,
) -> MapDeserializer<'de, impl Iterator<Item = (String, Lenient)>, Fault> {
    MapDeserializer::new(table.into_iter().map(|(key, value)| (key, Lenient(value))))
}

macro_rules! whole_numbers {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
            match unquoted(self.0) {
                Value::Float(number) if number.fract() == 0.0 && number.abs() < 9e18 => {
                    visitor.visit_i64(number as i64)
                }
                other => Lenient(other).deserialize_any(visitor),
            }
        }
    )*};
}

impl<'de> Deserializer<'de> for Lenient {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.0 {
            Value::String(text) => visitor.visit_string(text),
            Value::Integer(number) => visitor.visit_i64(number),
            Value::Float(number) => visitor.visit_f64(number),
            Value::Boolean(truth) => visitor.visit_bool(truth),
            Value::Datetime(time) => visitor.visit_string(time.to_string()),
            Value::Array(items) => {
                SeqDeserializer::new(items.into_iter().map(Lenient)).deserialize_any(visitor)
            }
            Value::Table(table) => entries(table).deserialize_any(visitor),
        }
    }

    whole_numbers!(deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64);
    whole_numbers!(deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64);

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        Lenient(unquoted(self.0)).deserialize_any(visitor)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.0 {
            Value::Integer(number) => visitor.visit_string(number.to_string()),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        visitor.visit_newtype_struct(self)
    }

    /// Serde would fill a struct from a list, in an order that no user knows.
    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        _fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        match self.0 {
            Value::Array(_) => Err(de::Error::invalid_type(Unexpected::Seq, &visitor)),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _name: &'static str,
        choices: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        match self.0 {
            Value::String(text) => {
                let plain = |name: &str| name.trim().to_lowercase().replace(['_', ' '], "-");
                let choice = choices.iter().find(|choice| plain(choice) == plain(&text));
                visitor.visit_enum(choice.copied().unwrap_or(&text).into_deserializer())
            }
            Value::Table(table) if table.len() == 1 => {
                visitor.visit_enum(MapAccessDeserializer::new(entries(table)))
            }
            _ => Err(de::Error::custom(format!("give one of: {}", choices.join(", ")))),
        }
    }

    serde::forward_to_deserialize_any! {
        bool f32 char str bytes byte_buf unit unit_struct seq tuple tuple_struct map identifier
        ignored_any
    }
}
