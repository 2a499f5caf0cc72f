use std::collections::BTreeMap;

use crate::{StyleSheet, keys, number};

/// TeX's point is a little smaller than that of PDF and SVG, which is 1/72 in.
const TEX_POINTS_PER_INCH: f64 = 72.27;

/// Whose page the figures are sized for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Page {
    /// IEEEtran has 252 TeX points for a column, and 516 for the page.
    #[default]
    Ieee,
    /// acmart has 3.337 in for a column, and 7.006 in for the page.
    Acm,
}

/// How much of a two-column page a figure spans.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Width {
    /// The figure spans one column.
    Column,
    /// The figure spans both columns.
    Full,
}

/// How an axis spaces its values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scale {
    /// Equal differences take equal lengths.
    Linear,
    /// Equal ratios take equal lengths. The axis becomes symlog if the data holds zero or less.
    Log,
    /// The axis is linear near zero, and logarithmic far from it on both sides.
    Symlog,
}

/// A reader's choices. The default suits most figures.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// The page that sets the widths.
    pub page: Page,
    /// The width of every figure. Without it, one panel takes a column and several take the page.
    pub width: Option<Width>,
    /// The planners to show, in order. Empty means all. Gaps are always against all of them.
    pub planners: Vec<String>,
    /// Text to show for a planner, a swept key, one of its values, or one of [`QUANTITIES`](crate::QUANTITIES).
    pub labels: BTreeMap<String, String>,
    /// The scale of horizontal axes, in place of each figure's own.
    pub x_scale: Option<Scale>,
    /// The scale of vertical axes, in place of each figure's own.
    pub y_scale: Option<Scale>,
    /// Whether figures measure gaps only against the best region found, even where there are bounds.
    pub gap_to_best: bool,
    /// The planner that figures and tables set off from the others.
    pub highlight: Option<String>,
    /// The columns that tables show, in order. Empty means the usual ones.
    pub columns: Vec<String>,
    /// The figures to draw, by name, with or without their section's prefix. Empty means all.
    pub figures: Vec<String>,
    /// The colours, markers, font, heights and labels of a style file. `labels` overrides its labels.
    pub style: StyleSheet,
    /// The resolution of PNG files.
    pub dots_per_inch: u32,
}

impl Default for Options {
    fn default() -> Self {
        Options {
            page: Page::default(),
            width: None,
            planners: Vec::new(),
            labels: BTreeMap::new(),
            x_scale: None,
            y_scale: None,
            gap_to_best: false,
            highlight: None,
            columns: Vec::new(),
            figures: Vec::new(),
            style: StyleSheet::default(),
            dots_per_inch: 300,
        }
    }
}

impl Options {
    /// The width of a figure, in points.
    pub(crate) fn points(&self, panels: usize) -> f64 {
        self.points_of(self.width.unwrap_or(if panels > 1 { Width::Full } else { Width::Column }))
    }

    pub(crate) fn points_of(&self, width: Width) -> f64 {
        let inches = match (self.page, width) {
            (Page::Ieee, Width::Column) => 252.0 / TEX_POINTS_PER_INCH,
            (Page::Ieee, Width::Full) => 516.0 / TEX_POINTS_PER_INCH,
            (Page::Acm, Width::Column) => 3.337,
            (Page::Acm, Width::Full) => 7.006,
        };
        inches * 72.0
    }

    pub(crate) fn label(&self, name: &str, default: &str) -> String {
        let label = self.labels.get(name).or_else(|| self.style.label(name));
        label.map_or(default, String::as_str).to_owned()
    }

    /// The heading of a swept key's column.
    pub(crate) fn key_heading(&self, key: &str) -> String {
        self.label(key, &keys::noun(key))
    }

    /// The text that tables and figures show for a swept key's value.
    pub fn value_label(&self, value: &serde_json::Value) -> String {
        let text = number::setting(value);
        self.label(&text, &text)
    }
}
