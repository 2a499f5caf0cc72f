//! Measures each speed and memory target of `docs/performance.md`, and the planners' growth.
//!
//! A word on the command line picks the parts whose names contain it.

mod bounds;
mod ceiling;
mod commands;
mod embedding;
mod hop_tables;
mod planners;
mod timing;
mod walker;

fn main() {
    let wanted =
        std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    // Commands go first, while this process is small: its peak memory is a floor under theirs.
    let parts: [(&str, fn()); 12] = [
        ("commands", commands::singles),
        ("cliffs", commands::cliffs),
        ("million", commands::million_nodes),
        ("quartets", planners::quartets),
        ("threads", planners::threads),
        ("hop-tables", hop_tables::against_walking),
        ("evaluator", embedding::evaluator),
        ("cancelling", embedding::cancelling),
        ("ceiling", ceiling::growth),
        ("growth", planners::growth),
        ("bounds", bounds::on_the_papers_fields),
        ("other-seeds", bounds::on_other_seeds),
    ];
    for (name, part) in parts.into_iter().filter(|(name, _)| name.contains(&wanted)) {
        println!("{name}");
        part();
    }
}
