//! Files of node positions.

use std::path::Path;

use joinbench_geometry::Point;
use joinbench_model::Deployment;
use joinbench_model::limits::MAX_FILE_BYTES;

use crate::{FormatError, LoadedDeployment, read_text};

/// Reads rows of `x y` or `id x y`.
pub fn read_positions(path: &Path, _: Option<&str>) -> Result<LoadedDeployment, FormatError> {
    let mut deployment = Deployment::default();
    for (index, line) in read_text(path, MAX_FILE_BYTES)?.replace(',', " ").lines().enumerate() {
        let (id, x, y) = match line.split_whitespace().collect::<Vec<_>>()[..] {
            [] | [_, "x", ..] | ["x", ..] => continue,
            [x, y] => (deployment.ids.len().to_string(), x.parse(), y.parse()),
            [id, x, y, ..] => (id.to_owned(), x.parse(), y.parse()),
            [id] => (id.to_owned(), "".parse(), "".parse()),
        };
        let (Ok(x), Ok(y)) = (x, y) else {
            return Err(FormatError::new("expected x and y").in_file(path).at_line(index + 1));
        };
        deployment.ids.push(id);
        deployment.positions.push(Point::new(x, y));
    }
    Ok(LoadedDeployment { deployment, notices: Vec::new(), projection: None })
}
