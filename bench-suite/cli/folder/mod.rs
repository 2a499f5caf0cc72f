//! The folder of `--out`: what it holds already, and how new results join it without loss.

pub mod drawn;
mod overwrite;

use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use joinbench_formats::{read_record, write_together};
use joinbench_plots::{Options, Section};
use joinbench_records::experiment::Results;
use joinbench_records::{Comparison, InstanceRecord, LifetimeComparison, NetworkMap};
use joinbench_runner::{Loaded, sweep};

pub use self::overwrite::Overwrite;
use crate::commands::plot::drawing::check_names;
use crate::options::resolved;
use crate::output;

/// The map of the results that were saved last.
const MAP: &str = "network.json";

/// The commands that may share a folder. Each has one file of results.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Comparison,
    Lifetimes,
}

impl Kind {
    fn file(self) -> &'static str {
        ["results.json", "lifetime.json"][self as usize]
    }

    /// Where its map is kept once the other kind has saved another network.
    fn own_map(self) -> &'static str {
        ["results-network.json", "lifetime-network.json"][self as usize]
    }

    fn other(self) -> Kind {
        [Kind::Lifetimes, Kind::Comparison][self as usize]
    }

    fn read(self, folder: &Path) -> anyhow::Result<Option<Results>> {
        let path = folder.join(self.file());
        if !path.exists() {
            return Ok(None);
        }
        let mut results = match self {
            Kind::Comparison => Results::of_comparison(read_record::<Comparison>(&path)?, None),
            Kind::Lifetimes => {
                Results::of_lifetimes(read_record::<LifetimeComparison>(&path)?, None)
            }
        };
        for path in [self.own_map(), MAP].map(|name| folder.join(name)) {
            if results.map.is_none() && path.exists() {
                let fits = |map: &NetworkMap| {
                    results.records.iter().take(1).all(|record| shows(map, &record.setting))
                };
                results.map = Some(read_record(&path)?).filter(fits);
            }
        }
        Ok(Some(results))
    }
}

/// Whether a map is that of a setting's network. Files with no digest are judged by their counts,
/// their radius, and how far the sink moved to reach its node.
fn shows(map: &NetworkMap, setting: &InstanceRecord) -> bool {
    if let (Some(mapped), Some(run)) = (&map.digest, &setting.network.digest) {
        return mapped == run;
    }
    let (scenario, sink) = (&setting.scenario, &setting.places.sink);
    let place = map
        .ids
        .iter()
        .position(|id| sink.nodes.contains(id))
        .and_then(|node| map.positions.get(node));
    let asked = scenario["query"]["sink"][0].as_f64().zip(scenario["query"]["sink"][1].as_f64());
    let moved_as_far = |at: &joinbench_geometry::Point| {
        asked.is_none_or(|(x, y)| {
            ((at.x - x).hypot(at.y - y) - sink.moved).abs() <= 1e-6 * map.radius
        })
    };
    [map.ids.len(), map.ids.len() + map.left_out.len()]
        == [setting.network.connected, setting.network.nodes]
        && scenario["network"]["radius"].as_f64().is_none_or(|radius| radius == map.radius)
        && place.is_some_and(moved_as_far)
}

/// The results in a folder, as records.
pub struct Folder {
    path: PathBuf,
    overwrite: Overwrite,
    sweep: Option<Results>,
    /// By [`Kind`].
    single: [Option<Results>; 2],
}

impl Folder {
    /// For drawing what is there.
    pub fn read(path: &Path) -> anyhow::Result<Folder> {
        Ok(Folder {
            path: path.to_owned(),
            overwrite: Overwrite::default(),
            sweep: sweep::holds_results(path).then(|| sweep::read_results(path)).transpose()?,
            single: [Kind::Comparison.read(path)?, Kind::Lifetimes.read(path)?],
        })
    }

    /// For saving into. Call it before the work, as it refuses a folder where files would be lost.
    pub fn claim(path: &Path, overwrite: Overwrite) -> anyhow::Result<Folder> {
        let read = |kind: Kind| overwrite.readable(kind.read(path));
        let folder = Folder {
            path: path.to_owned(),
            overwrite,
            sweep: sweep::holds_results(path).then(|| sweep::read_results(path).ok()).flatten(),
            single: [read(Kind::Comparison)?, read(Kind::Lifetimes)?],
        };
        for map in
            [MAP, Kind::Comparison.own_map(), Kind::Lifetimes.own_map()].map(|name| path.join(name))
        {
            overwrite.readable(
                map.exists()
                    .then(|| read_record::<NetworkMap>(&map).map(drop))
                    .transpose()
                    .map_err(Into::into),
            )?;
        }
        drawn::claim(path, overwrite)?;
        Ok(folder)
    }

    /// Refuses another output of the command that is one of the files saved here.
    pub fn require_free(&self, path: &Path) -> anyhow::Result<()> {
        let kinds = [Kind::Comparison, Kind::Lifetimes];
        let names = [MAP, "report.html", "drawn.json", "joined.csv", "figures", "tables"];
        let mut ours = kinds.iter().flat_map(|kind| [kind.file(), kind.own_map()]).chain(names);
        let (path, folder) = (resolved(path), resolved(&self.path));
        if path == folder || ours.any(|name| path.starts_with(folder.join(name))) {
            bail!("--out writes {} too; give each output a path of its own", path.display());
        }
        Ok(())
    }

    /// For a sweep that has just saved these.
    pub fn with_sweep(self, results: Results) -> Folder {
        Folder { sweep: Some(results), ..self }
    }

    /// Saves `document` with its map, and draws all that is here. `results` holds the same runs.
    pub fn save(
        mut self,
        kind: Kind,
        document: &impl serde::Serialize,
        mut results: Results,
        loaded: &Loaded,
    ) -> anyhow::Result<()> {
        let map = loaded.map();
        let mut files =
            vec![(kind.file(), serde_json::to_vec(document)?), (MAP, serde_json::to_vec(&map)?)];
        let others =
            self.single[kind.other() as usize].as_ref().and_then(|other| other.map.as_ref());
        if let Some(others) = others.filter(|&others| *others != map) {
            files.insert(0, (kind.other().own_map(), serde_json::to_vec(others)?));
        }
        let paths: Vec<PathBuf> = files.iter().map(|(name, _)| self.path.join(name)).collect();
        write_together(
            &paths
                .iter()
                .zip(&files)
                .map(|(path, (_, bytes))| (&**path, &**bytes))
                .collect::<Vec<_>>(),
        )?;
        let outdated = self.path.join(kind.own_map());
        if outdated.exists() {
            std::fs::remove_file(&outdated)
                .with_context(|| format!("cannot remove {}", outdated.display()))?;
        }
        results.map = Some(map);
        self.single[kind as usize] = Some(results);
        output::notice(self.draw(&Options::default())?);
        Ok(())
    }

    /// Saves the rows that a comparison joined. Those of an earlier comparison may be replaced.
    pub fn save_rows(&self, name: &str, rows: &[u8]) -> anyhow::Result<()> {
        let mut earlier =
            self.single[Kind::Comparison as usize].iter().flat_map(|results| &results.records);
        if earlier.all(|record| record.setting.scenario["readings"].is_null()) {
            self.overwrite.refuse_existing([self.path.join(name)])?;
        }
        Ok(joinbench_formats::write_atomically(&self.path.join(name), rows)?)
    }

    /// Draws the report here, and says what was drawn.
    pub fn draw(&self, options: &Options) -> anyhow::Result<String> {
        let (title, sections) = self.sections(options)?;
        drawn::save(&self.path, &title, &sections, options, self.overwrite)?;
        Ok(drawn::describe(&self.path, &sections))
    }

    /// The report's title, and a section for each kind of result. Prefixes tell their files apart.
    pub fn sections(&self, options: &Options) -> anyhow::Result<(String, Vec<Section>)> {
        let kinds = [
            ("sweep-", &self.sweep),
            ("compare-", &self.single[0]),
            ("lifetime-", &self.single[1]),
        ];
        let found: Vec<(&str, &Results)> = kinds
            .iter()
            .filter_map(|(prefix, results)| Some((*prefix, results.as_ref()?)))
            .collect();
        let Some((_, first)) = found.first() else {
            bail!(
                "{} holds no results; give the --out folder of compare, lifetime, paper or a finished sweep",
                self.path.display()
            );
        };
        check_names(options, found.iter().map(|(_, results)| &results.outline))?;
        let section = |(index, (prefix, results)): (usize, &(&str, &Results))| {
            Section::new(results, options, if index == 0 { "" } else { prefix })
        };
        Ok((
            first.outline.title.clone(),
            found.iter().enumerate().map(section).collect::<Result<_, _>>()?,
        ))
    }
}
