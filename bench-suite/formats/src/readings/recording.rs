//! Readings in memory: 32 bytes each, beside their text.

use std::collections::HashMap;

use joinbench_model::{Node, Table};
use joinbench_records::csv_cell;

use super::keys;
use crate::FormatError;

/// The largest file of joined rows, in bytes.
const MAX_JOINED_BYTES: usize = 1 << 30;
/// No text holds one.
const CELL_END: char = '\0';
const NO_KEY: i64 = i64::MIN;

/// The readings of a query's sources. Their places count from 0, in order of time and then of the
/// file.
#[derive(Clone, Debug, Default)]
pub struct Recording {
    /// What each reading's [`cells`](Self::cells) are: its time, its node and its values.
    pub columns: Vec<String>,
    /// The width of a band, in the unit of the keys.
    pub band: u64,
    /// The rows that were left out for want of a time, a node or enough cells.
    pub rows_left_out: usize,
    /// The rows that were read although a value is missing.
    pub rows_with_gaps: usize,
    /// What the user should know about how the file was read.
    pub notices: Vec<String>,
    entries: Vec<Entry>,
    /// Each reading's time, its values, and any other cell that it is joined on.
    text: String,
    /// Which of those R and S are joined on.
    compared: [usize; 2],
    ids: HashMap<Node, String>,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    node: u32,
    line: u32,
    start: usize,
    keys: [i64; 2],
}

impl Recording {
    /// How many readings there are.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The source of a reading.
    pub fn node(&self, place: usize) -> Node {
        self.entries[place].node as Node
    }

    /// What a reading is joined on as a tuple of `table`: a whole number that compares exactly as
    /// the file's decimals or texts do. `None` if the value is missing.
    pub fn key(&self, place: usize, table: Table) -> Option<i64> {
        Some(self.entries[place].keys[table.index()]).filter(|&key| key != NO_KEY)
    }

    /// How each key is first spelt, from key 0 on. A band's keys are not ranks, and have no names.
    pub fn key_names(&self) -> Vec<String> {
        let mut first: Vec<(usize, &str)> = Vec::new();
        for (place, entry) in self.entries.iter().enumerate().filter(|_| self.band == 0) {
            for table in Table::BOTH {
                let Some(rank) = self.key(place, table).map(|key| key as usize) else { continue };
                first.resize(first.len().max(rank + 1), (usize::MAX, ""));
                if entry.start < first[rank].0 {
                    first[rank] = (entry.start, self.stored(place, self.compared[table.index()]));
                }
            }
        }
        first.into_iter().map(|(_, name)| name.to_owned()).collect()
    }

    /// One for each of the [`columns`](Self::columns). A missing value is empty, and a number has a
    /// decimal point.
    pub fn cells(&self, place: usize) -> impl Iterator<Item = &str> {
        let mut stored = self.text[self.entries[place].start..].split(CELL_END);
        let (time, id) = (stored.next(), self.ids[&self.node(place)].as_str());
        time.into_iter().chain([id]).chain(stored).take(self.columns.len())
    }

    /// A row for each pair of places: the columns of R's reading, and then those of S's.
    pub fn joined_csv(
        &self,
        pairs: impl IntoIterator<Item = [usize; 2]>,
    ) -> Result<Vec<u8>, FormatError> {
        let rows = pairs.into_iter().map(|[r, s]| self.cells(r).chain(self.cells(s)));
        joined_rows(&self.columns, rows)
    }

    pub(super) fn new(columns: Vec<String>, compared: [usize; 2]) -> Self {
        Recording { columns, compared, ..Recording::default() }
    }

    /// Starts a reading, whose other cells follow by `push_cell`.
    pub(super) fn push(&mut self, node: Node, id: &str, line: usize, time: &str) {
        self.ids.entry(node).or_insert_with(|| id.to_owned());
        let (node, line, start) = (node as u32, line as u32, self.text.len());
        self.entries.push(Entry { node, line, start, keys: [NO_KEY; 2] });
        self.push_cell(time);
    }

    pub(super) fn push_cell(&mut self, cell: &str) {
        self.text.push_str(cell);
        self.text.push(CELL_END);
    }

    pub(super) fn line(&self, place: usize) -> usize {
        self.entries[place].line as usize
    }

    pub(super) fn time(&self, place: usize) -> &str {
        self.stored(place, 0)
    }

    /// The values that no table is joined on: each one's name, and its cell in [`Self::stored`].
    pub(super) fn unused(&self) -> impl Iterator<Item = (&str, usize)> {
        let values = self.columns[2..].iter().map(String::as_str).zip(1..);
        values.filter(|(_, cell)| !self.compared.contains(cell))
    }

    pub(super) fn stored(&self, place: usize, cell: usize) -> &str {
        self.text[self.entries[place].start..].split(CELL_END).nth(cell).unwrap_or_default()
    }

    /// Puts the reading at `order[place]` in each place. It follows the cycles, to need no copy.
    pub(super) fn reorder(&mut self, mut order: Vec<u32>) {
        for start in 0..order.len() {
            let mut place = start;
            loop {
                let from = std::mem::replace(&mut order[place], place as u32) as usize;
                if from == start {
                    break;
                }
                self.entries.swap(place, from);
                place = from;
            }
        }
    }

    /// Keys are ranks, unless a band of some width must hold between them.
    pub(super) fn assign_keys(&mut self, within: Option<f64>) -> Result<(), FormatError> {
        let distinct = if self.compared[0] == self.compared[1] { 1 } else { 2 };
        let spelling = |&(place, table): &(u32, u8)| {
            self.stored(place as usize, self.compared[usize::from(table)])
        };
        let all = (0..self.len() as u32).flat_map(|place| (0..distinct).map(move |t| (place, t)));
        let present: Vec<(u32, u8)> = all.filter(|slot| !spelling(slot).is_empty()).collect();
        let text = |at: usize| spelling(&present[at]);
        let (keys, band) = match within.filter(|&width| width > 0.0) {
            None => (keys::ranks(present.len(), text), 0),
            Some(width) => keys::scaled(present.len(), text, width).map_err(|largest| {
                let advice = "a value here is too large beside readings.within; if it stands for \
                              no value, add it to readings.missing";
                FormatError::new(advice).at_line(self.line(present[largest].0 as usize))
            })?,
        };
        for ((place, table), key) in present.into_iter().zip(keys) {
            match &mut self.entries[place as usize].keys {
                both if distinct == 1 => *both = [key; 2],
                each => each[usize::from(table)] = key,
            }
        }
        self.band = band;
        Ok(())
    }
}

/// Each row is the cells of R's reading, and then those of S's.
pub(crate) fn joined_rows<'a>(
    columns: &[String],
    rows: impl Iterator<Item = impl Iterator<Item = &'a str>>,
) -> Result<Vec<u8>, FormatError> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let names = |table| columns.iter().map(move |name| format!("{table}_{name}"));
    writer.write_record(names("r").chain(names("s"))).map_err(FormatError::new)?;
    for row in rows {
        for cell in row {
            writer.write_field(csv_cell(cell).as_bytes()).map_err(FormatError::new)?;
        }
        writer.write_record(None::<&[u8]>).map_err(FormatError::new)?;
        if writer.get_ref().len() > MAX_JOINED_BYTES {
            return Err(FormatError::new(
                "the joined rows pass the limit of 1 GiB; narrow the join",
            ));
        }
    }
    writer.into_inner().map_err(FormatError::new)
}
