//! The folder of `--out`: what it holds already, and how new results join it without loss.

use std::path::{Path, PathBuf};

use joinbench_formats::{read_record, write_atomically, write_together};
use joinbench_plots::{Options, Section};
use joinbench_records::experiment::Results;
use joinbench_records::{LifetimeComparison, NetworkMap};
use joinbench_runner::{Compared, Loaded, RunError, sweep};

use super::single::{Kind, MAP};
use super::{
    Overwrite, Report, ResultSet, check_names, claim_for_sweep, refused, remove, report, resolved,
    save_scoreboard, save_sweep,
};

/// The results in a folder, as records.
pub struct Folder {
    path: PathBuf,
    overwrite: Overwrite,
    sweep: Option<Results>,
    /// The results of each [`Kind`].
    single: [Option<Results>; 2],
}

impl Folder {
    /// Reads the results that are there, in order to draw them.
    pub fn read(path: &Path) -> Result<Folder, RunError> {
        Ok(Folder {
            path: path.to_owned(),
            overwrite: Overwrite::default(),
            sweep: sweep::holds_results(path).then(|| sweep::read_results(path)).transpose()?,
            single: [Kind::Comparison.read(path)?, Kind::Lifetimes.read(path)?],
        })
    }

    /// Prepares a folder for new results. Call it before the work, as it refuses a folder where files would be lost.
    pub fn claim(path: &Path, overwrite: Overwrite) -> Result<Folder, RunError> {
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
            overwrite
                .readable(map.exists().then(|| read_record::<NetworkMap>(&map)).transpose())?;
        }
        report::claim(path, overwrite)?;
        Ok(folder)
    }

    /// Refuses another output of the command that is one of the files saved here.
    pub fn require_free(&self, path: &Path) -> Result<(), RunError> {
        let kinds = [Kind::Comparison, Kind::Lifetimes];
        let names = [MAP, "report.html", "drawn.json", "joined.csv", "figures", "tables"];
        let mut ours = kinds.iter().flat_map(|kind| [kind.file(), kind.own_map()]).chain(names);
        let (path, folder) = (resolved(path), resolved(&self.path));
        if path == folder || ours.any(|name| path.starts_with(folder.join(name))) {
            let path = path.display();
            return Err(refused(format!(
                "--out writes {path} too; give each output a path of its own"
            )));
        }
        Ok(())
    }

    /// Takes in the results that [`save_sweep`](super::save_sweep) has just saved here.
    #[must_use]
    pub fn with_sweep(self, results: Results) -> Folder {
        Folder { sweep: Some(results), ..self }
    }

    /// Saves a comparison on `loaded` with its map and any joined rows, and draws all that is here.
    pub fn save_comparison(
        &mut self,
        loaded: &Loaded,
        compared: &Compared,
        options: &Options,
    ) -> Result<Report, RunError> {
        self.save(&ResultSet::of_compared(loaded, compared), options)
    }

    /// Saves the lifetimes on `loaded` with their map, and draws all that is here.
    pub fn save_lifetimes(
        &mut self,
        loaded: &Loaded,
        comparison: LifetimeComparison,
        options: &Options,
    ) -> Result<Report, RunError> {
        self.save(&ResultSet::from(comparison).with_map(loaded), options)
    }

    /// Saves results of any kind, and draws all that is here.
    pub fn save(&mut self, set: &ResultSet, options: &Options) -> Result<Report, RunError> {
        set.rows.iter().try_for_each(|(name, rows)| self.save_rows(name, rows.as_bytes()))?;
        let results = set.results();
        match set.kind() {
            Some(kind) => self.save_single(kind, &set.saved_document(), results)?,
            None => {
                claim_for_sweep(&self.path, self.overwrite)?;
                save_sweep(&self.path, &results)?;
                set.scoreboard().map(|scores| save_scoreboard(&self.path, scores)).transpose()?;
                self.sweep = Some(results);
            }
        }
        let report = self.draw(options)?;
        // Too many rows to save must not cost the results.
        set.why_no_rows.as_ref().map_or(Ok(report), |reason| Err(refused(reason)))
    }

    /// The path that was given for the folder.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Saves `document` with the map of `results`, which holds the same runs.
    fn save_single(
        &mut self,
        kind: Kind,
        document: &serde_json::Value,
        results: Results,
    ) -> Result<(), RunError> {
        let map = results.map.as_ref();
        let mut files = vec![(kind.file(), document.to_string().into_bytes())];
        if let Some(map) = map {
            files.push((MAP, serde_json::to_vec(map).map_err(refused)?));
        }
        let others =
            self.single[kind.other() as usize].as_ref().and_then(|other| other.map.as_ref());
        if let Some(others) = others.filter(|&others| Some(others) != map) {
            files.insert(0, (kind.other().own_map(), serde_json::to_vec(others).map_err(refused)?));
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
            remove(&outdated)?;
        }
        self.single[kind as usize] = Some(results);
        Ok(())
    }

    /// Saves the rows that a comparison joined. Those of an earlier comparison may be replaced.
    fn save_rows(&self, name: &str, rows: &[u8]) -> Result<(), RunError> {
        let mut earlier =
            self.single[Kind::Comparison as usize].iter().flat_map(|results| &results.records);
        if earlier.all(|record| record.setting.scenario["readings"].is_null()) {
            self.overwrite.refuse_existing([self.path.join(name)])?;
        }
        Ok(write_atomically(&self.path.join(name), rows)?)
    }

    /// Draws the report of all that is here, and saves it here.
    pub fn draw(&self, options: &Options) -> Result<Report, RunError> {
        let report = self.report(options)?;
        report.save(&self.path, options, self.overwrite)?;
        Ok(report)
    }

    /// Draws a section for each kind of result, and saves nothing. Prefixes tell their files apart.
    pub fn report(&self, options: &Options) -> Result<Report, RunError> {
        let kinds = [
            ("sweep-", &self.sweep),
            ("compare-", &self.single[0]),
            ("lifetime-", &self.single[1]),
        ];
        let found: Vec<(&str, &Results)> = kinds
            .iter()
            .filter_map(|(prefix, results)| Some((*prefix, results.as_ref()?)))
            .collect();
        if found.is_empty() {
            return Err(refused(format!(
                "{} holds no results; give the --out folder of compare, lifetime, paper or a finished sweep",
                self.path.display()
            )));
        }
        let outlines = found.iter().map(|(_, results)| &results.outline);
        check_names(options, outlines.clone())?;
        let section = |(index, (prefix, results)): (usize, &(&str, &Results))| {
            Section::new(results, options, if index == 0 { "" } else { prefix })
        };
        let sections = found.iter().enumerate().map(section).collect::<Result<_, _>>();
        let sections: Vec<Section> = sections.map_err(refused)?;
        Ok(Report::new(sections[0].title.clone(), sections, options, outlines))
    }
}
