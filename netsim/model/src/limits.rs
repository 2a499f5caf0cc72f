//! The largest inputs accepted. Past these, work is refused before its memory is taken.

/// The nodes of a deployment.
pub const MAX_NODES: usize = 5_000_000;
/// The links of a network, each counted once. They take 8 bytes each.
pub const MAX_LINKS: usize = 100_000_000;
/// The links drawn by shadowing.
pub const MAX_SHADOWED_LINKS: usize = 10_000_000;
/// The pairs of nodes that shadowing draws for.
pub const MAX_SHADOWED_PAIRS: usize = 500_000_000;
/// The highest `max_etx`. Costs up to it are stored exactly.
pub const MAX_ETX: f64 = 1e5;
/// Tuples or window of one table.
pub const MAX_TUPLES: u64 = 100_000_000;
/// The bytes of a tuple, a key or a result.
pub const MAX_ITEM_BYTES: u64 = 1_000_000;
/// The items that may share a frame. No more than 116 ever fit in one.
pub const MAX_ITEMS_PER_FRAME: u64 = 1_000_000;
/// Coordinates and radii. Their fourth powers, which leg lengths need, stay far from overflow.
pub const MAX_LENGTH: f64 = 1e12;
/// The smallest radio radius, for the same reason.
pub const MIN_RADIUS: f64 = 1e-12;
/// A file of positions, readings or results.
pub const MAX_FILE_BYTES: u64 = 1 << 30;
/// A scenario or experiment file.
pub const MAX_SETTINGS_BYTES: u64 = 4 << 20;
/// The parts of a dotted key.
pub const MAX_KEY_DEPTH: usize = 16;
/// The cells in one row of a table.
pub const MAX_COLUMNS: usize = 100_000;
/// The elements and texts in an XML file.
pub const MAX_XML_NODES: u32 = 50_000_000;
/// A plan file, and all that an outside planner prints.
pub const MAX_PLAN_BYTES: u64 = 128 << 20;
