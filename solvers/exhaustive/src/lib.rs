//! The paper's quartet search, plain and pruned.
