use joinbench_formats::{PlanFile, PlanResolver};
use joinbench_geometry::Point;
use joinbench_model::scenario::Place;
use joinbench_model::schedule::Shift;
use joinbench_model::{
    Arrangement, Deployment, Instance, Mode, Placement, Plan, Scenario, Stored, Table,
};

/// Nodes 10 to 15 in a line, with R at 10, S at 12 and the sink at 15. Node 99 is far away.
/// A stream needs two nodes.
fn line(mode: Mode) -> Instance {
    let mut scenario = Scenario::default();
    let at = |x| Place::Point(Point::new(x, 0.0));
    (scenario.network.radius, scenario.network.memory, scenario.query.mode) = (1.0, 8000, mode);
    (scenario.query.s.center, scenario.query.sink) = (at(2.0), at(5.0));
    let ids = [10, 11, 12, 13, 14, 15, 99];
    let positions = ids.map(|id| Point::new(f64::from(id - 10), 0.0));
    let deployment = Deployment::new(ids.map(|id| id.to_string()).into(), positions.into());
    Instance::new(&scenario, deployment).unwrap()
}

fn resolve(instance: &Instance, text: &str) -> Result<Plan, String> {
    let plan = PlanFile::parse(text).and_then(|file| PlanResolver::new(instance).resolve(&file));
    plan.map_err(|error| error.to_string())
}

#[test]
fn every_kind_of_plan_survives_saving() {
    let instance = line(Mode::Stream);
    let inside = Placement::new(vec![1, 2], [1, 2], Stored::Both);
    let in_place = Placement::in_place(vec![0, 1], Table::R, 1, Stored::Both);
    let shift =
        |region: &Placement, rounds| Shift::new(Arrangement::Region(region.clone()), rounds);
    let schedule = vec![shift(&inside, 2.5), shift(&in_place, 1.0)];
    let single = [inside.clone(), in_place, Placement::base_station(5, Stored::Both)];
    let single = single.map(|placement| (Plan::Nodes(placement.clone()), placement));
    for (plan, placement) in single.into_iter().chain([(Plan::schedule(schedule), inside)]) {
        let text = serde_json::to_string(&PlanFile::new(&instance, &plan, &placement)).unwrap();
        assert!(text.starts_with(r#"{"format":1,"#));
        assert_eq!(resolve(&instance, &text), Ok(plan));
    }
}

/// R's window is on node 11 and S's on node 12.
const OPEN: &str = r#"{"format":2,"stored":"both","parts":[{"share":1.0,"stores":{"11":{"r":8000},"12":{"s":8000}},"r":{"entry":"11","tree":[["11","12"]]},"s":{"entry":"11","tree":[]}}]}"#;

#[test]
fn open_plans_are_format_2_alone_or_in_a_schedule() {
    let instance = line(Mode::Stream);
    let region = Placement::new(vec![1, 2], [1, 2], Stored::Both);
    let save =
        |plan: &Plan| serde_json::to_string(&PlanFile::new(&instance, plan, &region)).unwrap();
    let plan = resolve(&instance, OPEN).unwrap();
    assert_eq!(save(&plan), OPEN);
    assert_eq!(
        resolve(&instance, &OPEN.replace("8000", "8000.0").replace("\"11\"]", "11]")),
        Ok(plan.clone())
    );
    let Plan::Open(open) = plan else { panic!("{plan:?}") };
    let shifts = [Arrangement::Region(region.clone()), Arrangement::Open(open)];
    let schedule = Plan::schedule(shifts.map(|shift| Shift::new(shift, 2.0)).into());
    assert!(save(&schedule).starts_with(r#"{"format":2,"schedule""#));
    assert_eq!(resolve(&instance, &save(&schedule)), Ok(schedule));
}

#[test]
fn a_bad_open_plan_is_told_what_is_wrong() {
    for (good, bad, cause) in [
        (r#""12":{"#, r#""11":{"#, r#"parts[0].stores: node "11" is listed twice"#),
        (r#""12":{"#, r#""7":{"#, "parts[0].stores: unknown node"),
        (r#""s":8000"#, r#""s":0.5"#, "a whole number of tuples"),
        (r#""tree":[]"#, r#""tre":[]"#, "unknown field `tre`"),
        (r#""entry":"11","tree":[]"#, r#""tree":[]"#, "parts[0].s.entry: this key is missing"),
        (r#"[["11","12"]]"#, "[]", r#"parts[0].r.tree: it does not reach node "12""#),
        (r#""format":2"#, r#""entry_r":11"#, "not both"),
    ] {
        let message = resolve(&line(Mode::Stream), &OPEN.replace(good, bad)).unwrap_err();
        assert!(message.contains(cause), "{bad}: {message}");
    }
}

#[test]
fn numbers_stand_for_ids_and_claims_are_not_read() {
    let text = r#"{"region": [12, 11.0, "12"], "entry_r": 11, "entry_s": "12", "cost": "none"}"#;
    let placement = Placement::new(vec![1, 2], [1, 2], Stored::Both);
    assert_eq!(resolve(&line(Mode::Stream), text), Ok(Plan::Nodes(placement)));
}

#[test]
fn a_bad_plan_is_told_what_is_wrong() {
    let instance = line(Mode::Stream);
    let entries = r#""entry_r": 11, "entry_s": 11"#;
    for (keys, cause) in [
        (r#""region": [11, 7, 99]"#, r#"region: unknown node "7", "99""#),
        (r#""region": [11, 99]"#, "outside the largest component"),
        (r#""region": [11, 13]"#, "node 11 cannot reach node 13"),
        (r#""region": [11]"#, "holding 16000 tuples takes 2"),
        (r#""region": [12, 13]"#, "the entry of R, node 11, is outside"),
        (r#""region": []"#, "empty"),
        (r#""nodes": [11, 12]"#, "region: this key is missing"),
        (r#""region": [11, true]"#, "region[1]: give a node's id"),
        (r#""region": [11, 12], "stored": "r""#, "a stream stores \"both\""),
        (r#""region": [11, 12], "stored": "boht""#, "did you mean \"both\""),
        (r#""region": [11], "base_station": true"#, "must be the sink, node \"15\""),
        (r#""region": [11, 12], "format": 3"#, "newer joinbench"),
    ] {
        let message = resolve(&instance, &format!("{{{keys}, {entries}}}")).unwrap_err();
        assert!(message.contains(cause), "{keys}: {message}");
    }
    for (text, cause) in [
        (r#"{"region": [10, 11], "entry_s": 11}"#, "entry_r: this key is missing"),
        (r#"{"region": [11, 12], "entry_r": null, "entry_s": 11}"#, "node 10 is outside"),
        (r#"{"schedule": [{"region": [11, 12]}]}"#, "schedule[0].rounds"),
        ("[11, 12]", "a JSON object"),
        (&r#"{"schedule":["#.repeat(100_000), "not valid JSON"),
    ] {
        let message = resolve(&instance, text).unwrap_err();
        assert!(message.contains(cause), "{message}");
    }
    let unstored = resolve(&line(Mode::Static), &format!(r#"{{"region": [11], {entries}}}"#));
    assert!(unstored.unwrap_err().starts_with("stored:"));
}
