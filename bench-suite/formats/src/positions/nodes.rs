//! The checks that the nodes of every format pass through.

use std::collections::HashMap;

use joinbench_geometry::Point;
use joinbench_model::Deployment;
use joinbench_model::limits::{MAX_LENGTH, MAX_NODES};

use super::degrees;
use crate::error::quoted;
use crate::ids::lookalike_notice;
use crate::text::decoded;
use crate::{FormatError, LoadedDeployment, PositionLayout};

/// The nodes read so far. Geographic ones have their longitude as x and their latitude as y.
#[derive(Default)]
pub(super) struct Nodes {
    pub is_geographic: bool,
    pub notices: Vec<String>,
    ids: Vec<String>,
    coordinates: Vec<Point>,
    lines: Vec<usize>,
}

impl Nodes {
    pub fn new(is_geographic: bool) -> Self {
        Nodes { is_geographic, ..Nodes::default() }
    }

    pub fn coordinates(&self) -> &[Point] {
        &self.coordinates
    }

    /// A node without an id is named by its place in the file, from 0.
    pub fn push(&mut self, id: Option<&str>, at: Point, line: usize) -> Result<(), FormatError> {
        let fault = if self.ids.len() == MAX_NODES {
            Some(format!("the file has more than {MAX_NODES} nodes, which is the limit"))
        } else if let Some(Err(fault)) = id.map(decoded) {
            Some(format!("the id {fault}"))
        } else {
            let is_usable = at.x.abs() <= MAX_LENGTH && at.y.abs() <= MAX_LENGTH;
            let advice = || format!("give finite coordinates up to {MAX_LENGTH:e}");
            (!is_usable).then(|| format!("({:e}, {:e}) is not usable; {}", at.x, at.y, advice()))
        };
        if let Some(message) = fault {
            return Err(FormatError::new(message).at_line(line));
        }
        self.ids.push(id.map_or_else(|| self.ids.len().to_string(), str::to_owned));
        self.coordinates.push(at);
        self.lines.push(line);
        Ok(())
    }

    /// Forgets the ids, so that every node is named by its place in the file.
    pub fn renumber(&mut self) {
        self.ids = (0..self.ids.len()).map(|row| row.to_string()).collect();
    }

    pub fn note_dropped_z(&mut self) {
        self.notices.push("z was dropped: the nodes are placed in a plane".to_owned());
    }

    /// `remedy` says how to read a file whose ids repeat.
    pub fn finish(
        mut self,
        layout: PositionLayout,
        remedy: &str,
    ) -> Result<LoadedDeployment, FormatError> {
        if self.ids.is_empty() {
            return Err(FormatError::new("it has no nodes"));
        }
        if self.is_geographic {
            let fault = |(&at, &line)| Some(FormatError::new(degrees::fault_in(at)?).at_line(line));
            self.coordinates.iter().zip(&self.lines).find_map(fault).map_or(Ok(()), Err)?;
        }
        self.check_ids(remedy)?;
        self.notices.extend(lookalike_notice(&self.ids));
        let projection = match self.is_geographic {
            true => Some(degrees::project(&mut self.coordinates, &self.lines, &mut self.notices)?),
            false => None,
        };
        let loaded = LoadedDeployment::of(Deployment::new(self.ids, self.coordinates));
        Ok(LoadedDeployment { notices: self.notices, projection, layout: Some(layout), ..loaded })
    }

    fn check_ids(&self, remedy: &str) -> Result<(), FormatError> {
        let mut seen = HashMap::with_capacity(self.ids.len());
        for (id, &line) in self.ids.iter().zip(&self.lines) {
            if let Some(first) = seen.insert(id.as_str(), line) {
                let message =
                    format!("the id {} is repeated from line {first}; {remedy}", quoted(id));
                return Err(FormatError::new(message).at_line(line));
            }
        }
        Ok(())
    }
}

/// A coordinate in a format whose numbers always have a decimal point.
pub(super) fn plain_coordinate(name: &str, text: Option<&str>) -> Result<f64, FormatError> {
    let text = text.map(str::trim).filter(|text| !text.is_empty());
    let text = text.ok_or_else(|| FormatError::new(format!("{name} is missing")))?;
    let value = text.parse().ok().filter(|value: &f64| value.is_finite());
    value
        .ok_or_else(|| FormatError::new(format!("{name}: {} is not a finite number", quoted(text))))
}
