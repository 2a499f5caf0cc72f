use joinbench_model::Node;

/// The rule that chose a hop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum HopMode {
    /// GPSR, to the neighbour closest to the destination.
    Greedy,
    /// GPSR, round a face.
    Perimeter,
    /// On a path of the fewest hops.
    Shortest,
    /// On a path of the least cost.
    Etx,
    /// RPL, to the parent.
    Up,
    /// RPL, to a child.
    Down,
}

impl HopMode {
    /// The name used in JSON.
    pub fn name(self) -> &'static str {
        ["greedy", "perimeter", "shortest", "etx", "up", "down"][self as usize]
    }
}

/// One link of a route.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hop {
    /// The receiver.
    pub to: Node,
    /// Why it was chosen.
    pub mode: HopMode,
}
