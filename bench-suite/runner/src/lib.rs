//! Timing, scoring, sweeps and statistics.
