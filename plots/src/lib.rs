//! Figures, tables and reports, made from saved results and nothing else.
//!
//! Nothing here touches the disk. [`figure`] and [`table`] each make one item, and [`report`] returns
//! all of them as named files for the caller to write.
//!
//! ```
//! use joinbench_plots::{Options, Section, figure, report, table};
//! use joinbench_records::experiment::Results;
//! use joinbench_records::{Comparison, Run, InstanceRecord};
//!
//! let mut run = Run::default();
//! (run.planner, run.cost, run.in_class) = ("mine".to_owned(), Some(120.0), true);
//! let results = Results::of_comparison(Comparison::new(InstanceRecord::default(), vec![run]), None);
//!
//! let options = Options::default();
//! assert!(figure(&results, &options, "gap-by-planner")?.svg.starts_with("<svg"));
//! assert!(table(&results, &options, "summary")?.for_reading(&options).html().contains("mine"));
//!
//! let files = report("My planner", &[Section::new(&results, &options, "")?], &options)?;
//! assert!(files.iter().any(|file| file.name == "figures/gap-by-planner.pdf"));
//! # Ok::<(), joinbench_plots::PlotError>(())
//! ```

#![deny(missing_docs)]

mod claims;
mod draw;
mod figures;
mod findings;
mod keys;
mod number;
mod options;
mod report;
mod single;
mod statistics;
mod style;
mod tables;
mod view;

pub use claims::{beyond_the_paper, paper_claims};
pub use draw::Font;
pub use figures::{Figure, trend};
pub use findings::{Finding, Verdict};
pub use options::{Options, Page, Scale, Width};
pub use report::{Section, report, report_html};
pub use single::{figure, figure_names, table, table_names};
pub use style::StyleSheet;
pub use tables::{Table, column_names, runs_csv, summary};

/// The most characters that a label may have.
pub const MAX_LABEL_LENGTH: usize = 120;

/// The reference lines, by the names that [`Options::labels`] takes.
pub const REFERENCE_LINES: [&str; 8] = [
    "bound",
    "floor",
    "best-region",
    "best-plan",
    "bound-on-regions",
    "ceiling",
    "mean-ceiling",
    "ceiling-within-memory",
];

/// What axes measure, by the names that [`Options::labels`] takes.
pub const QUANTITIES: [&str; 14] = [
    "cost",
    "excess",
    "first-death",
    "gap",
    "lifetime",
    "live-nodes",
    "load",
    "predicted",
    "ratio",
    "runtime",
    "share",
    "simulated",
    "time",
    "yield",
];

/// A file to write. Its name is a path inside the output folder.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct File {
    /// The file's path inside the output folder, such as `figures/maps.pdf`.
    pub name: String,
    /// The file's whole content.
    pub bytes: Vec<u8>,
}

impl File {
    fn new(name: String, bytes: Vec<u8>) -> Self {
        File { name, bytes }
    }
}

/// Why results cannot be drawn.
#[derive(Clone, Debug, thiserror::Error)]
#[error("cannot draw: {0}")]
pub struct PlotError(String);

impl PlotError {
    fn new(cause: impl ToString) -> Self {
        PlotError(cause.to_string())
    }

    fn absent(kind: &str, name: &str, present: &[String]) -> Self {
        let present = if present.is_empty() { "none".to_owned() } else { present.join(", ") };
        PlotError(format!("these results give no {kind} {name:?}; they give {present}"))
    }
}
