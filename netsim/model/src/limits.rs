//! The largest inputs accepted. Past these, work is refused before its memory is taken.

pub const MAX_NODES: usize = 5_000_000;
/// Each link counts once. They take 8 bytes each.
pub const MAX_LINKS: usize = 100_000_000;
/// Tuples or window of one table.
pub const MAX_TUPLES: u64 = 100_000_000;
/// Coordinates and radii. Their fourth powers, which leg lengths need, stay far from overflow.
pub const MAX_LENGTH: f64 = 1e12;
/// The smallest radio radius, for the same reason.
pub const MIN_RADIUS: f64 = 1e-12;
