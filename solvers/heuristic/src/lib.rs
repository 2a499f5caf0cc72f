//! The paper's heuristic.
