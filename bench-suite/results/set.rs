//! One command's results, held in memory with all that its folder would hold.

use std::path::Path;

use joinbench_formats::read_record;
use joinbench_plots::Table;
use joinbench_records::experiment::{Outline, Record, Results};
use joinbench_records::{Comparison, FORMAT, LifetimeComparison, NetworkMap, Run};
use joinbench_runner::{Compared, Loaded, RunError, sweep};
use joinbench_suite::Contest;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::scoreboard::{self, read_scoreboard};
use super::scoreboard_of;
use super::single::Kind;

/// The results of a comparison, of lifetimes, of a sweep or of a track of the suite.
///
/// [`Folder::save`](super::Folder::save) needs nothing else to save it, and serde can carry it to
/// another process of the same build.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ResultSet {
    runs: Runs,
    map: Option<NetworkMap>,
    scoreboard: Option<Value>,
    /// The name and the text of each file of joined rows.
    pub(super) rows: Vec<(String, String)>,
    /// Why the joined rows are missing, if there were too many.
    pub(super) why_no_rows: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Runs {
    Comparison(Box<Comparison>),
    Lifetimes(Box<LifetimeComparison>),
    Sweep(Box<Outline>, Vec<Record>),
}

impl From<Comparison> for ResultSet {
    fn from(comparison: Comparison) -> Self {
        ResultSet::new(Runs::Comparison(comparison.into()), None)
    }
}

impl From<LifetimeComparison> for ResultSet {
    fn from(comparison: LifetimeComparison) -> Self {
        ResultSet::new(Runs::Lifetimes(comparison.into()), None)
    }
}

impl From<Results> for ResultSet {
    fn from(results: Results) -> Self {
        ResultSet::new(Runs::Sweep(results.outline.into(), results.records), results.map)
    }
}

impl ResultSet {
    fn new(runs: Runs, map: Option<NetworkMap>) -> Self {
        ResultSet { runs, map, scoreboard: None, rows: Vec::new(), why_no_rows: None }
    }

    /// A comparison on `loaded`, with its map and any rows that it joined.
    pub fn of_compared(loaded: &Loaded, compared: &Compared) -> ResultSet {
        let mut set = ResultSet::from(compared.comparison.clone()).with_map(loaded);
        let text = |(name, rows): (_, Vec<u8>)| (name, String::from_utf8_lossy(&rows).into_owned());
        match compared.simulation.as_ref().map(|it| it.files(&loaded.problem, &compared.trials)) {
            Some(Ok(files)) => set.rows = files.into_iter().map(text).collect(),
            Some(Err(error)) => set.why_no_rows = Some(error.to_string()),
            None => {}
        }
        set
    }

    /// The results of a contest's experiment, with their scoreboard.
    pub fn of_contest(contest: &Contest, results: Results) -> ResultSet {
        ResultSet { scoreboard: Some(scoreboard_of(contest, &results)), ..results.into() }
    }

    /// Adds what maps are drawn from. Every run must have been made on `loaded`.
    #[must_use]
    pub fn with_map(mut self, loaded: &Loaded) -> ResultSet {
        loaded.add_traffic(self.runs_mut().into_iter().filter(|run| run.traffic.is_empty()));
        ResultSet { map: Some(loaded.map()), ..self }
    }

    /// Reads each kind of results that a folder holds. It leaves any joined rows unread.
    pub fn read(folder: &Path) -> Result<Vec<ResultSet>, RunError> {
        let mut sets = Vec::new();
        if sweep::holds_results(folder) {
            let scoreboard = read_scoreboard(folder)?;
            sets.push(ResultSet { scoreboard, ..sweep::read_results(folder)?.into() });
        }
        for kind in [Kind::Comparison, Kind::Lifetimes] {
            let Some(results) = kind.read(folder)? else { continue };
            let path = folder.join(kind.file());
            let runs = match kind {
                Kind::Comparison => Runs::Comparison(read_record(&path)?),
                Kind::Lifetimes => Runs::Lifetimes(read_record(&path)?),
            };
            sets.push(ResultSet::new(runs, results.map));
        }
        Ok(sets)
    }

    /// The command that makes such results: `compare`, `lifetime`, `sweep` or `suite`.
    pub fn command(&self) -> &'static str {
        match self.runs {
            Runs::Comparison(_) => "compare",
            Runs::Lifetimes(_) => "lifetime",
            Runs::Sweep(..) if self.scoreboard.is_some() => "suite",
            Runs::Sweep(..) => "sweep",
        }
    }

    /// What tables and figures are made from.
    pub fn results(&self) -> Results {
        let map = self.map.clone();
        match self.runs.clone() {
            Runs::Comparison(comparison) => Results::of_comparison(*comparison, map),
            Runs::Lifetimes(comparison) => Results::of_lifetimes(*comparison, map),
            Runs::Sweep(outline, records) => Results::new(*outline, records, map),
        }
    }

    /// What `compare --json` or `lifetime --json` prints. A sweep gives its `outline`, its `runs` as
    /// in `results.jsonl`, and any `scoreboard`. The traffic on each link is left out.
    pub fn document(&self) -> Value {
        let mut bare = ResultSet::new(self.runs.clone(), None);
        bare.runs_mut().into_iter().for_each(|run| run.traffic.clear());
        let mut document = bare.saved_document();
        self.scoreboard.iter().for_each(|scores| document["scoreboard"] = scores.clone());
        document
    }

    /// The scoreboard as a table, if these are the results of the suite.
    pub fn scoreboard_table(&self) -> Option<Table> {
        self.scoreboard().map(scoreboard::table)
    }

    pub(super) fn scoreboard(&self) -> Option<&Value> {
        self.scoreboard.as_ref()
    }

    pub(super) fn saved_document(&self) -> Value {
        match &self.runs {
            Runs::Comparison(comparison) => comparison.with_gaps(),
            Runs::Lifetimes(comparison) => comparison.with_gaps(),
            Runs::Sweep(outline, records) => {
                let runs: Vec<Value> = sweep::result_lines(records).collect();
                json!({ "format": FORMAT, "outline": outline, "runs": runs })
            }
        }
    }

    /// The kind of file that holds the results of a single instance. A sweep has none.
    pub(super) fn kind(&self) -> Option<Kind> {
        match self.runs {
            Runs::Comparison(_) => Some(Kind::Comparison),
            Runs::Lifetimes(_) => Some(Kind::Lifetimes),
            Runs::Sweep(..) => None,
        }
    }

    fn runs_mut(&mut self) -> Vec<&mut Run> {
        match &mut self.runs {
            Runs::Comparison(comparison) => comparison.runs.iter_mut().collect(),
            Runs::Lifetimes(comparison) => {
                comparison.runs.iter_mut().map(|it| &mut it.run).collect()
            }
            Runs::Sweep(_, records) => records.iter_mut().map(|it| &mut it.run).collect(),
        }
    }
}
