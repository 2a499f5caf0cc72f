//! Planning on the network itself, with a lower bound.
