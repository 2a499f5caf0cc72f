//! Choosing floors. Each gives a valid bound, so the choice decides only how tight that is.

use joinbench_model::Node;

use crate::levels::Levels;

/// The search for a floor that raises the lowest bound, which is concave in the floor.
pub(crate) struct Floors<'a> {
    levels: &'a Levels,
    tried: Vec<f64>,
    /// The floors known to be too low and too high.
    bracket: [Option<f64>; 2],
}

impl<'a> Floors<'a> {
    pub(crate) fn new(levels: &'a Levels) -> Self {
        Floors { levels, tried: Vec::new(), bracket: [None; 2] }
    }

    /// The floor to try after `floor` gave these skeletons, best first and each with its size:
    /// one that fits a skeleton, or else the middle of those that were too low and too high.
    pub(crate) fn after(&mut self, floor: f64, skeletons: &[(Vec<Node>, usize)]) -> Option<f64> {
        self.tried.push(floor);
        let levels = self.levels;
        let mut fitting =
            skeletons.iter().map(|(nodes, size)| fitting(levels, nodes, *size)).peekable();
        let wanted = *fitting.peek()?;
        if wanted != floor {
            self.bracket[usize::from(wanted < floor)] = Some(floor);
        }
        let middle = match self.bracket {
            [Some(low), Some(high)] if wanted != floor && high - low > 1.0 => {
                Some(low.midpoint(high))
            }
            _ => None,
        };
        let is_inside = |floor: &f64| {
            self.bracket[0].is_none_or(|low| low < *floor)
                && self.bracket[1].is_none_or(|high| *floor < high)
        };
        let mut choices = Some(wanted).filter(is_inside).into_iter().chain(middle).chain(fitting);
        choices.find(|floor| !self.tried.contains(floor))
    }
}

/// The floor that prices this skeleton exactly: the lowest at which the nodes on or below it
/// suffice to make up the region's size.
fn fitting(levels: &Levels, skeleton: &[Node], size: usize) -> f64 {
    let mut nodes = skeleton.to_vec();
    nodes.sort_unstable();
    nodes.dedup();
    let above = |floor: f64| nodes.iter().filter(|&&node| levels.of(node) > floor).count();
    let floors = levels.lowest(size);
    floors[floors.partition_point(|&floor| above(floor) + levels.count_within(floor) < size)]
}
