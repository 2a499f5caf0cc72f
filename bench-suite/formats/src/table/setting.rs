//! Settings that say which column is which.

use std::fmt::Display;

use super::split::Row;
use crate::{FormatError, unknown_name};

/// A key such as `network.columns`. Its value goes by position, as in `id,x,y`, or by name, as in
/// `id=pole,x=east,y=north`. The role `_` skips a column.
pub(crate) struct ColumnSetting {
    pub key: &'static str,
    pub roles: &'static [&'static str],
    /// The role that another word stands for.
    pub synonym: fn(&str) -> Option<&'static str>,
    /// A value by position, and one by name.
    pub examples: [&'static str; 2],
}

impl ColumnSetting {
    pub fn refuse(&self, message: impl Display) -> FormatError {
        FormatError::new(message).at_key(self.key)
    }

    /// Each role in the value, with the name of its column if it gives one.
    pub fn parse<'a>(
        &self,
        value: &'a str,
    ) -> Result<Vec<(&'static str, Option<&'a str>)>, FormatError> {
        let parts: Vec<&str> = match value.contains([',', ';', '=']) {
            true => value.trim().trim_end_matches(',').split([',', ';']).collect(),
            false => value.split_whitespace().collect(),
        };
        let by_name = parts.iter().filter(|part| part.contains('=')).count();
        if by_name != 0 && by_name != parts.len() {
            let [one, other] = self.examples;
            let advice = format!("go by position, as in {one:?}, or by name, as in {other:?}");
            return Err(self.refuse(advice));
        }
        let parse = |part: &'a str| {
            let (word, name) =
                part.split_once('=').map_or((part, None), |(a, b)| (a, Some(b.trim())));
            let word = word.trim();
            let role = self.roles.iter().copied().find(|role| role.eq_ignore_ascii_case(word));
            let unknown = || self.refuse(unknown_name("role", word, self.roles));
            Ok((role.or_else(|| (self.synonym)(word)).ok_or_else(unknown)?, name))
        };
        parts.into_iter().map(parse).collect()
    }

    /// Tells the rows that have every name in the value, if it goes by name.
    pub fn header_test(&self, value: Option<&str>) -> Result<impl Fn(&Row) -> bool, FormatError> {
        let parts = value.map(|value| self.parse(value)).transpose()?.unwrap_or_default();
        let names: Vec<String> = parts.iter().filter_map(|part| part.1).map(simplified).collect();
        Ok(move |row: &Row| {
            let has = |name: &String| row.cells.iter().any(|cell| simplified(cell) == *name);
            !names.is_empty() && names.iter().all(has)
        })
    }

    /// Gives the column of each role, from 0.
    pub fn resolve(
        &self,
        value: &str,
        header: Option<&Row>,
    ) -> Result<impl Fn(&str) -> Option<usize>, FormatError> {
        let mut found: Vec<(&str, usize)> = Vec::new();
        for (position, (role, name)) in self.parse(value)?.into_iter().enumerate() {
            let column = name.map_or(Ok(position), |name| self.column_named(name, header))?;
            if role == "_" {
                continue;
            }
            if found.iter().any(|&(other, at)| other == role || at == column) {
                return Err(self.refuse(format!("{role} or its column is given twice")));
            }
            found.push((role, column));
        }
        Ok(move |role: &str| found.iter().find(|found| found.0 == role).map(|found| found.1))
    }

    fn column_named(&self, name: &str, header: Option<&Row>) -> Result<usize, FormatError> {
        let Some(header) = header else {
            let example = self.examples[0];
            let advice = format!("the file has no header, so go by position, as in {example:?}");
            return Err(self.refuse(advice));
        };
        let names: Vec<&str> = header.cells.iter().map(|name| &**name).collect();
        let named = |is_it: &dyn Fn(&str) -> bool| -> Vec<usize> {
            (0..names.len()).filter(|&column| is_it(names[column])).collect()
        };
        let exact = named(&|known| known == name);
        let loose = named(&|known| simplified(known) == simplified(name));
        match (&exact[..], &loose[..]) {
            (&[column], _) | (_, &[column]) => Ok(column),
            (_, []) => Err(self.refuse(unknown_name("column", name, &names))),
            _ => Err(self.refuse(format!("several columns are called {name:?}; go by position"))),
        }
    }
}

/// Lower case, without punctuation or a unit in brackets.
pub(crate) fn simplified(name: &str) -> String {
    let squeeze = |text: &str| -> String {
        text.chars().filter(|next| next.is_alphanumeric()).flat_map(char::to_lowercase).collect()
    };
    let before_unit = squeeze(name.split(['(', '[']).next().unwrap_or(name));
    if before_unit.is_empty() { squeeze(name) } else { before_unit }
}
