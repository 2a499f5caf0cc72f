//! The table of nodes that have a memory or a battery of their own.

use std::path::Path;

use joinbench_model::Resources;

use crate::error::quoted;
use crate::files::without_fence;
use crate::ids::IdIndex;
use crate::positions::id_columns;
use crate::table::{Row, TextTable};
use crate::tally::Tally;
use crate::text::{decoded, read_data};
use crate::{FormatError, LoadedDeployment};

/// The columns, each with the units that may follow its name. Any other unit would be misread.
const MEMORY: (&str, &[&str]) = ("memory", &["", "tuples"]);
const BATTERY: (&str, &[&str]) = ("battery", &["", "j", "joule", "joules"]);
/// Of tuples or joules, as for `energy.battery`.
const MAX_AMOUNT: f64 = 1e12;

pub(crate) fn read_resources(
    path: &Path,
    loaded: &mut LoadedDeployment,
) -> Result<(), FormatError> {
    parse_resources(without_fence(&read_data(path)?), loaded).map_err(|error| error.in_file(path))
}

fn parse_resources(text: &str, loaded: &mut LoadedDeployment) -> Result<(), FormatError> {
    let is_header = |row: &Row| {
        let names_one =
            |name: &str| [MEMORY, BATTERY].iter().any(|of| unit_in(name, of.0).is_some());
        row.width() > 1 && row.cells.iter().any(|name| names_one(name))
    };
    let mut table = TextTable::new(text, is_header);
    table.join_units_to_names();
    let advice = "it needs a header that names the id, and memory or battery or both";
    let header = table.header().ok_or_else(|| FormatError::new(advice).at_line(1))?;
    let refuse = |why: String| FormatError::new(why).at_line(header.line);
    table.check_header(None, "give each column a name of one word")?;
    let names: Vec<&str> = header.cells.iter().map(|name| &**name).collect();
    let memory = column_of(&names, MEMORY).map_err(refuse)?;
    let battery = column_of(&names, BATTERY).map_err(refuse)?;
    let ids = &loaded.deployment.ids;
    let index = IdIndex::new(ids.iter().map(String::as_str));
    let find = |name: &str| index.find(name).or_else(|| index.find(&table.whole_id(name)?));
    // A row's number is some node's id by mere chance, so a column of names comes first.
    let id = match id_columns(&names) {
        (Some(one), Some(other)) => {
            let named = one.max(other);
            let names_nodes = table.rows().flatten().any(|row| find(row.cell(named)).is_some());
            Some(if names_nodes { named } else { 0 })
        }
        (id, _) => id,
    };
    let (Some(id), Some(last)) = (id, memory.max(battery)) else {
        return Err(refuse(advice.to_owned()));
    };

    let (mut all, mut lines) = (vec![Resources::default(); ids.len()], vec![None; ids.len()]);
    let mut unknown = Tally::default();
    for row in table.rows() {
        let row = row?;
        let refuse = |why: String| FormatError::new(why).at_line(row.line);
        table.check_width(&row, Some(header), 1 + id.max(last)).map_err(refuse)?;
        let resources = resources_in(&table, &row, memory, battery).map_err(refuse)?;
        let name = decoded(row.cell(id)).map_err(refuse)?;
        let Some(node) = find(name) else {
            unknown.add(|| format!("{} on line {}", quoted(row.cell(id)), row.line));
            continue;
        };
        if let Some(first) = lines[node].replace(row.line) {
            return Err(refuse(format!(
                "the id {} is repeated from line {first}",
                quoted(&ids[node])
            )));
        }
        all[node] = resources;
    }
    if lines.iter().all(Option::is_none) {
        let known = quoted(ids.first().map_or("", String::as_str));
        return Err(FormatError::new(format!("it names no node of the network, such as {known}")));
    }
    loaded
        .notices
        .extend(unknown.notice("resources left out, as their node is not in the network"));
    loaded.notices.extend(table.titles().iter().map(|title| {
        format!("line {} of the resources, {}, was not read", title.line, quoted(title.text.trim()))
    }));
    let unread = (0..header.width()).filter(|&at| ![Some(id), memory, battery].contains(&Some(at)));
    let unread = unread.filter(|&column| !names[column].is_empty());
    let unread: Vec<String> = unread.take(8).map(|column| quoted(names[column])).collect();
    if !unread.is_empty() {
        loaded.notices.push(format!("columns of the resources not read: {}", unread.join(", ")));
    }
    loaded.deployment.resources = all;
    Ok(())
}

/// What follows `word` in a column's name, if the name starts with it.
fn unit_in(name: &str, word: &str) -> Option<String> {
    let is_kept = |next: &char| next.is_alphanumeric() || *next == '%';
    let letters: String = name.to_lowercase().chars().filter(is_kept).collect();
    letters.strip_prefix(word).map(str::to_owned)
}

fn column_of(names: &[&str], (word, units): (&str, &[&str])) -> Result<Option<usize>, String> {
    let named = names.iter().enumerate().filter_map(|(at, name)| Some((at, unit_in(name, word)?)));
    let (usable, others): (Vec<_>, Vec<_>) = named.partition(|(_, unit)| units.contains(&&**unit));
    match (&usable[..], others.first()) {
        ([(column, _)], _) => Ok(Some(*column)),
        ([], None) => Ok(None),
        ([], Some((column, _))) => Err(format!(
            "{} may be in another unit; give {word} in {}, and call the column \"{word}\"",
            quoted(names[*column]),
            units[units.len() - 1]
        )),
        _ => Err(format!("the columns are ambiguous: several are called {word}")),
    }
}

/// An empty cell keeps the scenario's value.
fn resources_in(
    table: &TextTable,
    row: &Row,
    memory: Option<usize>,
    battery: Option<usize>,
) -> Result<Resources, String> {
    let read = |column: Option<usize>, is_usable: fn(f64) -> bool, wanted: &str| {
        let cell = column.map_or("", |column| row.cell(column));
        match table.number(cell)? {
            Some(value) if !(is_usable(value) && value <= MAX_AMOUNT) => {
                Err(format!("{} is not usable; give {wanted}, up to {MAX_AMOUNT:e}", quoted(cell)))
            }
            value => Ok(value),
        }
    };
    let mut resources = Resources::default();
    let is_count = |tuples: f64| tuples >= 0.0 && tuples.fract() == 0.0;
    resources.memory =
        read(memory, is_count, "memory as a whole number of tuples")?.map(|tuples| tuples as u64);
    resources.battery = read(battery, |joules| joules >= 1e-9, "a battery in joules above zero")?;
    Ok(resources)
}
