//! The look of each planner.
//!
//! Colours come from the colour-blind-safe schemes of Okabe and Ito and of Paul Tol. No palette
//! separates twenty series, so every planner also has a marker of its own and a dash.

use crate::draw::Outline::*;
use crate::draw::{Colour, Dash, Emphasis, Marker, Style};

pub(super) const SOLID: Dash = None;
pub(super) const LONG: Dash = Some([7.0, 1.5]);
pub(super) const DASHED: Dash = Some([4.5, 2.0]);
pub(super) const SHORT: Dash = Some([2.5, 1.5]);
pub(super) const DOTTED: Dash = Some([1.0, 1.3]);

const BUILT_IN: [(&str, u32, Dash, Marker); 21] = [
    ("naive", 0xd55e00, DASHED, Marker::filled(Down)),
    ("base-station", 0x777777, DOTTED, Marker::hollow(Square)),
    ("centroid", 0xe69f00, LONG, Marker::filled(Square)),
    ("path-join", 0x999933, SHORT, Marker::filled(Right)),
    ("heuristic", 0x009e73, SOLID, Marker::filled(Up)),
    ("brute-force", 0x332288, DOTTED, Marker::hollow(Diamond)),
    ("exhaustive", 0x0072b2, DASHED, Marker::filled(Diamond)),
    ("gradient", 0x56b4e9, SHORT, Marker::filled(Left)),
    ("variational", 0xaa4499, LONG, Marker::hollow(Up)),
    ("median", 0x882255, SHORT, Marker::filled(Plus)),
    ("hill-climb", 0xcc79a7, DOTTED, Marker::filled(Cross)),
    ("spring", 0x44aa99, DOTTED, Marker::hollow(Down)),
    ("graph-dp", 0x000000, SOLID, Marker::filled(Circle)),
    ("ilp", 0xcc3311, SHORT, Marker::hollow(Circle)),
    ("rotation", 0x332288, SOLID, Marker::filled(Star)),
    ("sink-region", 0x8c510a, DASHED, Marker::hollow(Dome)),
    ("split", 0xee7733, SOLID, Marker::filled(Tall)),
    ("split-exact", 0xbb5566, SHORT, Marker::hollow(Tall)),
    ("partition", 0x0077bb, SOLID, Marker::filled(Wide)),
    ("ght", 0x666633, LONG, Marker::hollow(Wide)),
    ("balanced", 0x228833, LONG, Marker::filled(Dome)),
];

/// Markers that no built-in planner has.
const SPARE_MARKERS: [Marker; 11] = [
    Marker::filled(Pentagon),
    Marker::filled(Bowtie),
    Marker::filled(Hourglass),
    Marker::filled(Spark),
    Marker::hollow(Pentagon),
    Marker::hollow(Bowtie),
    Marker::hollow(Hourglass),
    Marker::hollow(Spark),
    Marker::hollow(Star),
    Marker::hollow(Left),
    Marker::hollow(Right),
];
const SPARE_COLOURS: [u32; 5] = [0xee3377, 0x117733, 0x004488, 0x997700, 0x994455];
const SPARE_DASHES: [Dash; 3] = [Some([9.0, 2.5]), Some([3.5, 1.0]), Some([2.0, 3.0])];

/// The planner that a name such as `gradient:starts=8` is a variant of.
pub fn family(name: &str) -> &str {
    name.split_once(':').map_or(name, |(family, _)| family)
}

/// The style of each name. That of a variant or an outside planner follows from its name alone,
/// unless that would give it the marker of another one that sorts before it. A variant of a
/// built-in planner keeps that planner's colour.
pub fn styles(names: &[String]) -> Vec<Style> {
    let mut outside: Vec<&String> = names.iter().filter(|name| built_in(name).is_none()).collect();
    outside.sort();
    let mut slots: Vec<usize> = Vec::new();
    for name in &outside {
        let count = SPARE_MARKERS.len();
        let wish = name.bytes().fold(0, |hash, byte| (hash * 131 + usize::from(byte)) % 1_000_003);
        let mut near = wish..wish + count;
        slots.push(
            near.find(|slot| slots.iter().all(|s| s % count != slot % count)).unwrap_or(wish),
        );
    }
    let spare = |name: &String| {
        let slot = outside.binary_search(&name).map_or(0, |index| slots[index]);
        let colour = Colour(SPARE_COLOURS[slot % SPARE_COLOURS.len()]);
        Style {
            colour: built_in(family(name)).map_or(colour, |style| style.colour),
            emphasis: Emphasis::Normal,
            dash: SPARE_DASHES[slot % SPARE_DASHES.len()],
            marker: SPARE_MARKERS[slot % SPARE_MARKERS.len()],
        }
    };
    names.iter().map(|name| built_in(name).unwrap_or_else(|| spare(name))).collect()
}

fn built_in(name: &str) -> Option<Style> {
    let &(_, colour, dash, marker) = BUILT_IN.iter().find(|entry| entry.0 == name)?;
    Some(Style { colour: Colour(colour), dash, marker, emphasis: Emphasis::Normal })
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn markers_alone_tell_planners_apart() {
        let outside = (0..SPARE_MARKERS.len()).map(|index| format!("mine-{}", index * index));
        let names: Vec<String> =
            BUILT_IN.iter().map(|entry| entry.0.into()).chain(outside).collect();
        let markers: HashSet<Marker> = styles(&names).iter().map(|style| style.marker).collect();
        assert_eq!(markers.len(), names.len());
    }

    #[test]
    fn variants_share_their_planners_colour_but_no_marker() {
        let styles =
            styles(&["gradient", "gradient:starts=8", "gradient:starts=64"].map(String::from));
        assert!(styles.iter().all(|style| style.colour == styles[0].colour));
        assert_eq!(styles.iter().map(|style| style.marker).collect::<HashSet<_>>().len(), 3);
    }

    #[test]
    fn a_style_does_not_depend_on_order_or_on_built_in_company() {
        let together = styles(&["ilp", "mine", "naive"].map(String::from));
        assert_eq!(styles(&["mine".into()]), [together[1]]);
        assert_eq!(styles(&["naive".into(), "ilp".into()]), [together[2], together[0]]);
    }
}
