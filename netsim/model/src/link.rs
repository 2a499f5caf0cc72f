/// A node's place in its [`Network`](crate::Network). Nodes keep the order of the file, which
/// breaks every tie.
pub type Node = usize;

/// A link that frames can cross both ways.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Link {
    /// The earlier node first.
    pub ends: [Node; 2],
    /// The expected transmissions of one frame.
    pub cost: f64,
}

impl Link {
    /// `etx` is 1/(p(u→v)·p(v→u)), from the two delivery ratios.
    pub fn new([a, b]: [Node; 2], etx: f64) -> Link {
        Link { ends: [a.min(b), a.max(b)], cost: Link::cost_of(etx) }
    }

    /// ⌊128·ETX + ½⌋/128, as RPL stores it. No link costs less than 1.
    pub fn cost_of(etx: f64) -> f64 {
        ((128.0 * etx + 0.5).floor() / 128.0).clamp(1.0, f64::INFINITY)
    }
}
