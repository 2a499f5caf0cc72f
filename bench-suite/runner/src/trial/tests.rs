use joinbench_model::{Scenario, Stored};
use joinbench_records::Status;

use super::*;

/// Joins at the sink, under any name.
struct AtTheSink(&'static str);

impl Planner for AtTheSink {
    fn name(&self) -> &str {
        self.0
    }

    fn plan(&self, problem: &Problem, _: &Search) -> Outcome {
        Outcome::finished(Plan::Nodes(Placement::base_station(problem.instance.sink, Stored::Both)))
    }
}

#[test]
fn a_planner_left_without_hop_tables_is_credited_with_no_cost() {
    let mut scenario = Scenario::default();
    (scenario.network.nodes, scenario.network.radius) = (Some(100), 2.0);
    let (problem, mut registry) = (crate::load(scenario).unwrap().problem, Registry::default());
    ["centroid", "mine"].into_iter().for_each(|name| registry.add(AtTheSink(name)).unwrap());
    let mine = registry.select(&["mine".to_owned()]).unwrap().remove(0);
    for has_stand_ins in [true, false] {
        let gave_up = Some((Duration::ZERO, false));
        let fresh = Trials::new(&problem, &registry, None);
        let run = Trials { has_stand_ins, hop_tables: gave_up, ..fresh }.run(&mine).run;
        assert_eq!((run.status, run.own_cost()), (Status::TimeLimit, None));
        assert_eq!(run.cost.and(run.plan_by.as_deref()), has_stand_ins.then_some("centroid"));
    }
}
