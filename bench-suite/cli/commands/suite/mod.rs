mod contest;
mod records;

use joinbench_suite::{Entry, Records, Track};

use crate::cli::Program;

/// Score any planner against the best known plans, on the standard instances
///
/// suite:NAME stands for one of these instances wherever a scenario file may.
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  joinbench suite run --track any --planners split --command mine='python3 mine.py' --out results/mine"
)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(Debug, clap::Subcommand)]
enum Action {
    List(records::List),
    Plan(records::Plan),
    Run(Box<contest::Run>),
    Verify(records::Verify),
    Adopt(records::Adopt),
}

pub fn run(args: Args, program: &Program) -> anyhow::Result<()> {
    match args.action {
        Action::List(list) => list.run(),
        Action::Plan(plan) => plan.run(),
        Action::Run(contest) => contest.run(program),
        Action::Verify(verify) => verify.run(),
        Action::Adopt(adopt) => adopt.run(),
    }
}

#[derive(Debug, clap::Args)]
struct Selection {
    /// Only these tracks, of region, any, equal and lifetime [default: all]
    #[arg(long = "track", value_name = "A,B", value_delimiter = ',')]
    tracks: Vec<Track>,
    /// Only the instances of these names [default: all]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    instances: Vec<String>,
    /// Only the instances whose best known plan is not proven optimal
    #[arg(long)]
    open: bool,
}

impl Selection {
    /// The chosen instances in the order of the records, which keeps each track together.
    fn entries(&self) -> anyhow::Result<Vec<&'static Entry>> {
        let records = Records::built_in();
        let is_in_track =
            |entry: &Entry| self.tracks.is_empty() || self.tracks.contains(&entry.track);
        let named = self.instances.iter().map(|name| records.entry(name));
        let named = named.collect::<Result<Vec<_>, _>>()?;
        if let Some(Entry { name, track, .. }) = named.iter().find(|entry| !is_in_track(entry)) {
            anyhow::bail!("{name} is in the track {track}, which --track leaves out");
        }
        let is_chosen =
            |entry: &&Entry| is_in_track(entry) && (named.is_empty() || named.contains(entry));
        let chosen = records.instances.iter().filter(is_chosen);
        Ok(chosen.filter(|entry| !self.open || entry.gap() > 0.0).collect())
    }
}
