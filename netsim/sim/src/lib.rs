//! The tuple, energy and failure simulator.
