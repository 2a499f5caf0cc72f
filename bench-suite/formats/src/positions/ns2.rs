//! The starting positions in an ns-2 movement file, such as `$node_(0) set X_ 12.5`.

use std::collections::HashMap;

use joinbench_geometry::Point;
use joinbench_model::limits::MAX_NODES;

use super::nodes::{Nodes, plain_coordinate};
use crate::error::quoted;
use crate::{ColumnUse, FormatError, LoadedDeployment, PositionLayout};

const AXES: [&str; 3] = ["X_", "Y_", "Z_"];

/// A node as far as the file has described it.
struct Start<'a> {
    id: &'a str,
    line: usize,
    coordinates: [Option<f64>; 3],
}

enum Statement<'a> {
    Set { node: &'a str, axis: usize, value: Option<&'a str> },
    Move { node: &'a str },
}

pub(super) fn is_movement(text: &str) -> bool {
    (text.contains("X_") || text.contains("setdest")) && statements(text).next().is_some()
}

pub(super) fn read(text: &str) -> Result<LoadedDeployment, FormatError> {
    let mut starts: Vec<Start> = Vec::new();
    let mut index = HashMap::new();
    let mut moves = false;
    for (line, statement) in statements(text) {
        let (Statement::Set { node, .. } | Statement::Move { node }) = statement;
        moves |= matches!(statement, Statement::Move { .. });
        let id = match (id_of(node), &statement) {
            // Moves are ignored, so it does not matter whose they are.
            (Err(_), Statement::Move { .. }) => continue,
            (id, _) => id.map_err(|error| error.at_line(line))?,
        };
        let at = *index.entry(id).or_insert(starts.len());
        if at == MAX_NODES {
            return Err(FormatError::new(format!("it has more than {MAX_NODES} nodes, the limit")));
        }
        if at == starts.len() {
            starts.push(Start { id, line, coordinates: [None; 3] });
        }
        if let Statement::Set { axis, value, .. } = statement {
            starts[at].set(axis, value).map_err(|error| error.at_line(line))?;
        }
    }
    let mut nodes = Nodes::new(false);
    for start in &starts {
        nodes.push(Some(start.id), start.position()?, start.line)?;
    }
    if starts.iter().any(|start| start.coordinates[2].is_some_and(|z| z != 0.0)) {
        nodes.note_dropped_z();
    }
    if moves {
        nodes.notices.push("the nodes stay at their starting positions; moves are ignored".into());
    }
    let sources =
        [("id", "each node's number"), ("x", "its starting X_"), ("y", "its starting Y_")];
    let columns = sources.map(|(role, source)| ColumnUse::new(role, source)).into();
    let description = "an ns-2 movement file".to_owned();
    nodes.finish(PositionLayout { kind: "ns-2", description, columns, radio_range: None }, "")
}

impl Start<'_> {
    fn set(&mut self, axis: usize, value: Option<&str>) -> Result<(), FormatError> {
        let value = plain_coordinate(AXES[axis], value)?;
        if self.coordinates[axis].replace(value).is_none() {
            return Ok(());
        }
        let (id, axis, first) = (quoted(self.id), AXES[axis], self.line);
        Err(FormatError::new(format!(
            "the id {id} is repeated from line {first}: {axis} is set twice"
        )))
    }

    fn position(&self) -> Result<Point, FormatError> {
        let [x, y] = [0, 1].map(|axis| {
            let missing =
                || format!("node {}'s starting {} is missing", quoted(self.id), AXES[axis]);
            self.coordinates[axis].ok_or_else(|| FormatError::new(missing()).at_line(self.line))
        });
        Ok(Point::new(x?, y?))
    }
}

fn statements(text: &str) -> impl Iterator<Item = (usize, Statement<'_>)> {
    (1..).zip(text.lines()).flat_map(|(line, text)| {
        let commands = text.split(';').take_while(|command| !command.trim_start().starts_with('#'));
        commands.filter_map(parse).map(move |statement| (line, statement))
    })
}

fn parse(command: &str) -> Option<Statement<'_>> {
    let mut words = command.split_whitespace();
    let subject = words.next().filter(|word| word.starts_with('$'))?;
    match words.next()? {
        "set" => {
            let name = words.next()?;
            let axis = AXES.iter().position(|&axis| axis == name)?;
            Some(Statement::Set { node: subject, axis, value: words.next() })
        }
        "at" => {
            let node = words.nth(1)?.trim_start_matches(['"', '{']);
            let is_move = match words.next()? {
                "set" => AXES.contains(&words.next()?),
                verb => verb == "setdest",
            };
            is_move.then_some(Statement::Move { node })
        }
        _ => None,
    }
}

/// `7` for `$node_(7)`, and `n7` for `$n7`.
fn id_of(node: &str) -> Result<&str, FormatError> {
    let inside = node.split_once('(').and_then(|(_, rest)| rest.strip_suffix(')'));
    let id = inside.unwrap_or(node.trim_start_matches('$'));
    if id.contains(['$', '[']) {
        let cause = "is computed by Tcl, which joinbench does not run; list the positions";
        return Err(FormatError::new(format!("the node {} {cause}", quoted(node))));
    }
    Ok(id)
}
