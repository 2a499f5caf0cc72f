//! joinbench
