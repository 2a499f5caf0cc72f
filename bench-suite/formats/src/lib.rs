//! Readers and writers of scenarios, positions, readings and plans.
