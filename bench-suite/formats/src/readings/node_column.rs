//! Which column names the node, judged by the ids that it holds.

use std::collections::HashSet;

use joinbench_model::Node;

use super::nodes::Nodes;
use crate::FormatError;
use crate::error::quoted;
use crate::table::{TextTable, is_missing, simplified};

/// These can mean nothing else.
const PLAIN_NAMES: [&str; 4] = ["node", "nodeid", "moteid", "mote"];
/// A sensor may be a node, or one of its channels.
const OTHER_NAMES: [&str; 9] =
    ["sensorid", "sensor", "deviceid", "device", "stationid", "station", "mac", "source", "id"];
/// The columns that are searched for ids, those with a usual name first.
const MOST_COLUMNS: usize = 32;

pub(super) fn is_usual_name(name: &str) -> bool {
    let name = simplified(name);
    PLAIN_NAMES.iter().chain(&OTHER_NAMES).any(|usual| *usual == name)
}

/// The distinct values of one column.
#[derive(Default)]
struct Holding {
    column: usize,
    ids: HashSet<Node>,
    /// Collected only until they far outnumber the nodes.
    others: HashSet<String>,
}

impl Holding {
    /// Jaccard's index of these values and the network's ids.
    fn likeness(&self, nodes: &Nodes) -> f64 {
        self.ids.len() as f64 / (nodes.count() + self.others.len()) as f64
    }

    /// A count of the rows also passes through the ids.
    fn is_chance(&self) -> bool {
        self.others.len() > 9 * self.ids.len()
    }
}

/// Chooses among the `free` columns, or asks where several could be meant.
pub(super) fn choose(
    table: &TextTable,
    names: &[String],
    free: &[usize],
    nodes: &Nodes,
) -> Result<usize, FormatError> {
    let has_ids = |&column: &usize| {
        table.rows().flatten().any(|row| nodes.find(row.cell(column), table).is_some())
    };
    let is_plain = |column: &usize| PLAIN_NAMES.contains(&simplified(&names[*column]).as_str());
    if let [column] = free.iter().copied().filter(is_plain).collect::<Vec<_>>()[..]
        && has_ids(&column)
    {
        return Ok(column);
    }
    let is_usual = |column: usize| is_usual_name(&names[column]);
    let mut searched = free.to_vec();
    searched.sort_by_key(|&column| !is_usual(column));
    searched.truncate(MOST_COLUMNS);
    let mut rivals = holdings(table, &searched, nodes);
    // A column of another name must make a better case than any with a usual one.
    let usual = rivals.iter().filter(|rival| is_usual(rival.column));
    let bar = usual.map(|rival| rival.likeness(nodes)).fold(0.5, f64::max);
    rivals.retain(|rival| match is_usual(rival.column) {
        true => !rival.ids.is_empty(),
        false => rival.likeness(nodes) > bar,
    });
    if !rivals.iter().all(Holding::is_chance) {
        rivals.retain(|rival| !rival.is_chance());
    }
    rivals.sort_by(|a, b| b.likeness(nodes).total_cmp(&a.likeness(nodes)));
    let agree = |a: &Holding, b: &Holding| {
        table.rows().flatten().all(|row| row.cell(a.column) == row.cell(b.column))
    };
    let advice = match &rivals[..] {
        // The reader then says which ids it did not know.
        [] if searched.first().is_some_and(|&first| is_usual(first)) => return Ok(searched[0]),
        [] => format!(
            "none of {} holds the nodes' ids; name the column that should, or set \
             readings.form = \"wide\" if each node has its own column",
            quoted(&names.join(","))
        ),
        [best, rest @ ..] => {
            let (likeness, is_whole) = (best.likeness(nodes), best.likeness(nodes) >= 0.9);
            let loses = |other: &Holding| is_whole && other.likeness(nodes) < likeness;
            let Some(other) = rest.iter().find(|other| !loses(other) && !agree(best, other)) else {
                return Ok(best.column);
            };
            let [one, other] = [best, other].map(|rival| quoted(&names[rival.column]));
            format!("both {one} and {other} hold ids of nodes; say which column names the node")
        }
    };
    Err(FormatError::new(advice).at_key("readings.node"))
}

fn holdings(table: &TextTable, columns: &[usize], nodes: &Nodes) -> Vec<Holding> {
    let mut all: Vec<_> =
        columns.iter().map(|&column| Holding { column, ..Holding::default() }).collect();
    let enough = 10 * nodes.count().min(10_000);
    for row in table.rows().flatten() {
        for holding in &mut all {
            let cell = row.cell(holding.column);
            if is_missing(cell) || holding.others.contains(cell) {
                continue;
            }
            match nodes.find(cell, table) {
                Some(node) => holding.ids.insert(node),
                None => holding.others.len() < enough && holding.others.insert(cell.to_owned()),
            };
        }
    }
    all
}
