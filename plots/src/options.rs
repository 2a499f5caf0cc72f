use std::collections::BTreeMap;

/// TeX's point is a little smaller than that of PDF and SVG, which is 1/72 in.
const TEX_POINTS_PER_INCH: f64 = 72.27;

/// Whose page the figures are sized for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Page {
    /// IEEEtran: 252 TeX points for a column, 516 for the page.
    #[default]
    Ieee,
    /// 3.337 in for a column, 7.006 in for the page.
    Acm,
}

/// How much of a two-column page a figure spans.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Width {
    /// One column.
    Column,
    /// Both columns.
    Full,
}

/// How an axis spaces its values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scale {
    /// Equal differences take equal lengths.
    Linear,
    /// Becomes symlog where the data holds zero or less.
    Log,
    /// Linear near zero, and logarithmic far from it on both sides.
    Symlog,
}

/// A reader's choices. The default suits most figures.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// The page that sets the widths.
    pub page: Page,
    /// Without it, one panel takes a column and several take the page.
    pub width: Option<Width>,
    /// The planners to show, in order. Empty means all. Gaps are always against all of them.
    pub planners: Vec<String>,
    /// Text to show for a planner, a swept key or one of [`QUANTITIES`](crate::QUANTITIES).
    pub labels: BTreeMap<String, String>,
    /// The scale of horizontal axes, in place of each figure's own.
    pub x_scale: Option<Scale>,
    /// The scale of vertical axes, in place of each figure's own.
    pub y_scale: Option<Scale>,
    /// Measures gaps against the best plan found even where there is a bound.
    pub gap_to_best: bool,
    /// The planner that figures and tables set off from the others.
    pub highlight: Option<String>,
    /// The columns that tables show, in order. Empty means the usual ones.
    pub columns: Vec<String>,
    /// The figures to draw, by name, with or without their section's prefix. Empty means all.
    pub figures: Vec<String>,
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
            dots_per_inch: 300,
        }
    }
}

impl Options {
    /// The width of a figure, in points.
    pub(crate) fn points(&self, panels: usize) -> f64 {
        let width = self.width.unwrap_or(if panels > 1 { Width::Full } else { Width::Column });
        let inches = match (self.page, width) {
            (Page::Ieee, Width::Column) => 252.0 / TEX_POINTS_PER_INCH,
            (Page::Ieee, Width::Full) => 516.0 / TEX_POINTS_PER_INCH,
            (Page::Acm, Width::Column) => 3.337,
            (Page::Acm, Width::Full) => 7.006,
        };
        inches * 72.0
    }

    pub(crate) fn label(&self, name: &str, default: &str) -> String {
        self.labels.get(name).map_or(default, String::as_str).to_owned()
    }
}
