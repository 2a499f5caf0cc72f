//! Choosing thresholds. Each gives a valid bound, so the choice decides only how tight that is.

use joinbench_model::Node;

use crate::levels::Levels;

/// The search for a threshold that raises the lowest bound, which is concave in the threshold.
pub(crate) struct Thresholds<'a> {
    levels: &'a Levels,
    tried: Vec<f64>,
    /// The thresholds known to be too low and too high.
    bracket: [Option<f64>; 2],
}

impl<'a> Thresholds<'a> {
    pub(crate) fn new(levels: &'a Levels) -> Self {
        Thresholds { levels, tried: Vec::new(), bracket: [None; 2] }
    }

    /// The threshold to try after `threshold` gave these skeletons, best first and each with its size:
    /// one that fits a skeleton, or else the middle of those that were too low and too high.
    pub(crate) fn after(
        &mut self,
        threshold: f64,
        skeletons: &[(Vec<Node>, usize)],
    ) -> Option<f64> {
        self.tried.push(threshold);
        let levels = self.levels;
        let mut fitting =
            skeletons.iter().map(|(nodes, size)| fitting(levels, nodes, *size)).peekable();
        let wanted = *fitting.peek()?;
        if wanted != threshold {
            self.bracket[usize::from(wanted < threshold)] = Some(threshold);
        }
        let middle = match self.bracket {
            [Some(low), Some(high)] if wanted != threshold && high - low > 1.0 => {
                Some(low.midpoint(high))
            }
            _ => None,
        };
        let is_inside = |threshold: &f64| {
            self.bracket[0].is_none_or(|low| low < *threshold)
                && self.bracket[1].is_none_or(|high| *threshold < high)
        };
        let mut choices = Some(wanted).filter(is_inside).into_iter().chain(middle).chain(fitting);
        choices.find(|threshold| !self.tried.contains(threshold))
    }
}

/// The threshold that prices this skeleton exactly: the lowest at which the nodes on or below it
/// suffice to make up the region's size.
fn fitting(levels: &Levels, skeleton: &[Node], size: usize) -> f64 {
    let mut nodes = skeleton.to_vec();
    nodes.sort_unstable();
    nodes.dedup();
    let above = |threshold: f64| nodes.iter().filter(|&&node| levels.of(node) > threshold).count();
    let thresholds = levels.lowest(size);
    thresholds[thresholds
        .partition_point(|&threshold| above(threshold) + levels.count_within(threshold) < size)]
}
