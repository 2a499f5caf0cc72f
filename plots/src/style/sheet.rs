//! The keys of a style file.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::family;
use super::values::{Format, Hex, Labels, Line, Points, ReferenceLine};
use crate::Font;
use crate::draw::{Outline, Style};

/// A reader's colours, markers, font, heights and labels. It deserializes from the keys of a style
/// file, which `docs/figures.md` lists, and refuses any other key.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct StyleSheet {
    format: Format,
    /// The font of every figure.
    pub font: Font,
    font_size: Option<Points<7, 14>>,
    height: Option<Height>,
    heights: BTreeMap<String, Height>,
    hide: Vec<ReferenceLine>,
    labels: Labels,
    planners: BTreeMap<String, PlannerStyle>,
}

/// The upper limit leaves a page room for the caption.
type Height = Points<60, 560>;

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct PlannerStyle {
    #[serde(alias = "color")]
    colour: Option<Hex>,
    marker: Option<Outline>,
    filled: Option<bool>,
    line: Option<Line>,
}

impl StyleSheet {
    /// Every planner, figure and other name that the sheet styles or labels.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.planners
            .keys()
            .chain(self.heights.keys())
            .chain(self.labels.0.keys())
            .map(String::as_str)
    }

    pub(crate) fn label(&self, name: &str) -> Option<&String> {
        find(&self.labels.0, name)
    }

    pub(crate) fn font_size(&self) -> Option<f64> {
        self.font_size.map(|size| size.0)
    }

    /// The height of a figure, which the sheet may call by any of these names.
    pub(crate) fn height(&self, names: [&str; 2]) -> Option<f64> {
        let own = names.iter().find_map(|name| find(&self.heights, name));
        own.or(self.height.as_ref()).map(|height| height.0)
    }

    pub(crate) fn hides(&self, line: ReferenceLine) -> bool {
        self.hide.contains(&line)
    }

    /// Applies the sheet to a planner's built-in style. A variant also takes its planner's colour.
    pub(crate) fn restyle(&self, planner: &str, mut style: Style) -> Style {
        let colour_of = |name: &str| find(&self.planners, name)?.colour;
        let colour = colour_of(planner).or(colour_of(family(planner)));
        style.colour = colour.map_or(style.colour, |colour| colour.0);
        if let Some(own) = find(&self.planners, planner) {
            style.marker.outline = own.marker.unwrap_or(style.marker.outline);
            style.marker.filled = own.filled.unwrap_or(style.marker.filled);
            style.dash = own.line.map_or(style.dash, Line::dash);
        }
        style
    }
}

/// Looks a name up in any letter case, as the command line does.
fn find<'a, T>(map: &'a BTreeMap<String, T>, name: &str) -> Option<&'a T> {
    let similar = || map.iter().find(|(key, _)| key.eq_ignore_ascii_case(name));
    map.get(name).or_else(|| Some(similar()?.1))
}
