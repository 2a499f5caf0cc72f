//! `make bench` must catch a planner that was made worse.

use joinbench::planner::{Outcome, Planner, Problem, Search};
use joinbench::runner::Registry;
use joinbench::suite::{Records, Track};
use joinbench_tracking::{Snapshot, Verdict, changes, measure_quality};

#[derive(Clone, Copy)]
enum Fault {
    None,
    PlansBadly,
    WorksTwice,
    GivesUp,
}

struct Worsened(Fault);

impl Planner for Worsened {
    fn name(&self) -> &str {
        "graph-dp"
    }

    fn plan(&self, problem: &Problem, search: &Search) -> Outcome {
        let plan_as = |name| joinbench::registry().get(name).unwrap().plan(problem, search);
        match self.0 {
            Fault::None => plan_as("graph-dp"),
            Fault::PlansBadly => plan_as("sink-region"),
            Fault::WorksTwice => [plan_as("graph-dp"), plan_as("graph-dp")][1].clone(),
            Fault::GivesUp => Outcome::failed("on purpose"),
        }
    }
}

#[test]
fn a_worsened_planner_fails_against_the_baseline() {
    let mut regions = Records::built_in().of_track(Track::Region);
    let instance = regions.find(|entry| entry.nodes > 200).unwrap();
    let measure = |fault| {
        let mut registry = Registry::default();
        registry.add(Worsened(fault)).unwrap();
        Snapshot::of_quality(measure_quality(&registry, &[instance]).unwrap())
    };
    let baseline = measure(Fault::None);
    for (fault, expected) in [
        (Fault::None, Verdict::Same),
        (Fault::PlansBadly, Verdict::WorsePlan),
        (Fault::WorksTwice, Verdict::MoreWork),
        (Fault::GivesUp, Verdict::NoPlan),
    ] {
        let [row] = &changes(&baseline, &measure(fault))[..] else { panic!("one planner ran") };
        assert_eq!(row.verdict, expected);
        assert_eq!(row.verdict.fails(), expected != Verdict::Same);
    }
}
