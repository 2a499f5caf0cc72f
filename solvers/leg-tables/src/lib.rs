//! Dynamic programming over legs on a network.
