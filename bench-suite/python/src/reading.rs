//! Lets serde read Python's dictionaries, lists, sets and numpy values as it would read JSON.
//!
//! `pythonize` would not do: it takes no numpy values, reads a text as a list of its letters, and
//! overflows the stack on a list that holds itself.

use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFloat, PyInt, PyList, PyMapping, PyString, PyTuple};
use serde::de::value::{Error, MapDeserializer, SeqDeserializer};
use serde::de::{Deserializer, Error as _, IntoDeserializer, Visitor};

/// A schedule of open plans is only 8 deep.
const MAX_DEPTH: usize = 32;

pub struct Reader<'py> {
    value: Bound<'py, PyAny>,
    depth: usize,
    /// Whether it is a dictionary's key, where the number 17 stands for "17".
    is_key: bool,
}

impl<'py> Reader<'py> {
    pub fn of(value: &Bound<'py, PyAny>) -> Self {
        Reader { value: value.clone(), depth: 0, is_key: false }
    }

    /// A value of a rarer type, as one of Python's own.
    fn plain(&self) -> PyResult<Option<Bound<'py, PyAny>>> {
        let value = &self.value;
        Ok(Some(if value.hasattr("tolist")? {
            value.call_method0("tolist")?
        } else if value.hasattr("__fspath__")? {
            value.call_method0("__fspath__")?
        } else if let Ok(mapping) = value.cast::<PyMapping>() {
            PyDict::from_sequence(mapping.items()?.as_any())?.into_any()
        } else if value.hasattr("__len__")? && !value.hasattr("decode")? {
            value.py().get_type::<PyList>().call1((value,))?
        } else {
            return Ok(None);
        }))
    }
}

impl<'de> Deserializer<'de> for Reader<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let (value, depth) = (&self.value, self.depth + 1);
        let item = |value| Reader { value, depth, is_key: false };
        if let Ok(text) = value.cast::<PyString>() {
            visitor.visit_str(text.to_str().map_err(Error::custom)?)
        } else if depth > MAX_DEPTH {
            Err(Error::custom(format!("values are nested more than {MAX_DEPTH} deep")))
        } else if let Ok(list) = value.cast::<PyList>() {
            SeqDeserializer::new(list.iter().map(item)).deserialize_any(visitor)
        } else if let Ok(tuple) = value.cast::<PyTuple>() {
            SeqDeserializer::new(tuple.iter().map(item)).deserialize_any(visitor)
        } else if let Ok(dictionary) = value.cast::<PyDict>() {
            let entry = |(key, value)| (Reader { is_key: true, ..item(key) }, item(value));
            MapDeserializer::new(dictionary.iter().map(entry)).deserialize_any(visitor)
        } else if value.is_none() {
            visitor.visit_unit()
        } else if let Ok(truth) = value.cast::<PyBool>() {
            visitor.visit_bool(truth.is_true())
        } else if value.is_instance_of::<PyInt>() {
            match value.extract() {
                Ok(number) if !self.is_key => visitor.visit_i64(number),
                _ => visitor.visit_string(value.to_string()),
            }
        } else if let Ok(number) = value.cast::<PyFloat>() {
            // In JSON a number that is not finite would become null, which has a meaning in a plan.
            match number.value() {
                number if number.is_finite() && !self.is_key => visitor.visit_f64(number),
                number => visitor.visit_string(number.to_string()),
            }
        } else if let Some(value) = self.plain().map_err(Error::custom)? {
            Reader { value, depth, is_key: self.is_key }.deserialize_any(visitor)
        } else {
            Err(Error::custom(format!("a value of {} cannot be used here", value.get_type())))
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.value.is_none() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit
        unit_struct newtype_struct seq tuple tuple_struct map struct enum identifier
    }
}

impl IntoDeserializer<'_> for Reader<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
