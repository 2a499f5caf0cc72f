//! Experiments over many scenarios.
