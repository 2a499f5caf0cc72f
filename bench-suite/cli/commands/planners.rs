use joinbench_records::FORMAT;
use serde_json::json;

use crate::cli::{output, table};

/// List the built-in planners, each with its guarantee and its settings
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  joinbench planners --json")]
pub struct Args {
    /// Print the list as one JSON document
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let registry = crate::registry();
    let for_cost = registry.select(&[])?;
    let (mut listed, mut planners, mut settings) = (Vec::new(), Vec::new(), Vec::new());
    for name in registry.names() {
        let (planner, own) = (registry.get(name)?, registry.settings(name)?);
        let aim =
            if for_cost.iter().any(|one| one.planner.name() == name) { "cost" } else { "lifetime" };
        let needs = if planner.needs_positions() { "positions" } else { table::ABSENT };
        planners.push([name, aim, needs, planner.guarantee()].map(str::to_owned).to_vec());
        settings.extend(own.iter().map(|setting| {
            let default = if setting.default.is_null() {
                "none".to_owned()
            } else {
                setting.default.to_string()
            };
            vec![format!("{name}:{}", setting.name), default, setting.meaning.to_owned()]
        }));
        listed.push(json!({
            "name": name,
            "aim": aim,
            "needs_positions": planner.needs_positions(),
            "guarantee": planner.guarantee(),
            "settings": own,
        }));
    }
    if args.json {
        return output::print_json(&json!({ "format": FORMAT, "planners": listed }));
    }
    output::print(format_args!(
        "{}\n\n{}\n\nGive settings after colons, as in --planners gradient:starts=8,gradient:starts=64",
        table::render(&["planner", "aim", "needs", "guarantee"], 4, planners),
        table::render(&["setting", "default", "meaning"], 3, settings),
    ))
}
