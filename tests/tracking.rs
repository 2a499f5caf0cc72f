//! `make bench` must catch a planner that was made worse.

use joinbench::planner::{Outcome, Planner, Problem, Search};
use joinbench::runner::Registry;
use joinbench_tracking::{Snapshot, Verdict, changes, fixed_instances, measure_quality};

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
            Fault::PlansBadly => plan_as("spring"),
            Fault::WorksTwice => [plan_as("graph-dp"), plan_as("graph-dp")][1].clone(),
            Fault::GivesUp => Outcome::failed("on purpose"),
        }
    }
}

#[test]
fn a_worsened_planner_fails_against_the_saved_baseline() {
    let baseline: Snapshot =
        serde_json::from_str(include_str!("../bench-suite/benches/baseline.json")).unwrap();
    for (fault, expected) in [
        (Fault::None, Verdict::Same),
        (Fault::PlansBadly, Verdict::WorsePlan),
        (Fault::WorksTwice, Verdict::MoreWork),
        (Fault::GivesUp, Verdict::NoPlan),
    ] {
        let mut registry = Registry::default();
        registry.add(Worsened(fault)).unwrap();
        let instances =
            fixed_instances().into_iter().filter(|(name, _)| *name == "shortest").collect();
        let current = Snapshot::of_quality(measure_quality(&registry, instances).unwrap());
        let row = changes(&baseline, &current)
            .into_iter()
            .find(|row| row.name == "shortest/graph-dp")
            .unwrap();
        assert_eq!(row.verdict, expected);
        assert_eq!(row.verdict.fails(), expected != Verdict::Same);
    }
}
