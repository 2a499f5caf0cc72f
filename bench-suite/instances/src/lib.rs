//! The scenarios of the standard suite and the published networks that they use, built into the
//! program. `joinbench_formats` reads them wherever a path starts with `suite:`.

#![deny(missing_docs)]

/// A TOML document with the scenario of each instance, under its name.
pub const INSTANCES: &str = include_str!("../instances.toml");

/// The name and the text of each link table. The repository's `NOTICE` credits their authors.
pub const NETWORKS: [(&str, &str); 3] = [
    ("cooja.csv", include_str!("../networks/cooja.csv")),
    ("grenoble.csv", include_str!("../networks/grenoble.csv")),
    ("ninux.csv", include_str!("../networks/ninux.csv")),
];
