//! Running plans until the network stops delivering.
