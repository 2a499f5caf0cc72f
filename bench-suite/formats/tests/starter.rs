use std::fs;

use joinbench_formats::{read_deployment, read_positions, read_scenario, starter_scenario};
use joinbench_model::Instance;

fn fitted(positions: &str) -> Instance {
    let folder = tempfile::tempdir().unwrap();
    let name = "it's \"odd\" # \\.txt";
    let (file, path) = (folder.path().join(name), folder.path().join("scenario.toml"));
    fs::write(&file, positions).unwrap();
    let text = starter_scenario(read_positions(&file, None).unwrap(), name, None, None).unwrap();
    fs::write(&path, &text).unwrap();
    let mut scenario = read_scenario(Some(&path), &[]).unwrap_or_else(|e| panic!("{text}\n{e}"));
    let deployment = read_deployment(&mut scenario).unwrap().deployment;
    Instance::new(&scenario, deployment).unwrap()
}

fn lattice(side: usize, step: f64, offset: f64) -> String {
    let at = |index: usize| offset + step * index as f64;
    (0..side * side).map(|node| format!("{} {}\n", at(node % side), at(node / side))).collect()
}

#[test]
fn the_starter_runs_and_connects_any_deployment() {
    let column: String = (0..30).map(|y| format!("0 {y}\n")).collect();
    let odd_ids = "id,x,y\n\"a\"\"b\",0,0\n\"c\nd\",1,0\ne\\f,2,0\n".to_owned();
    let layouts = [lattice(1, 1.0, 0.0), lattice(3, 0.0, 5.0), lattice(9, 0.1, 4e6), column];
    for positions in layouts.into_iter().chain([odd_ids, lattice(9, 1e-7, 0.0)]) {
        assert_eq!(fitted(&positions).left_out, [], "{positions}");
    }
    assert_eq!(fitted(&lattice(9, 2.5, 0.0)).network.radius(), 2.5);
}

#[test]
fn one_far_node_does_not_link_every_pair() {
    let instance = fitted(&(lattice(40, 1.0, 0.0) + "9000 9000\n"));
    assert_eq!(instance.left_out.len(), 1);
    assert!(instance.network.radius() < 5.0);
}
