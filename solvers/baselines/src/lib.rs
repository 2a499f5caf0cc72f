//! Simple planners from the paper and the literature.
