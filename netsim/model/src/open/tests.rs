//! Each way in which an open plan could lose a result or overfill a node, and its message.

use joinbench_geometry::Point;

use super::{OpenFlow, OpenPart, OpenPlan};
use crate::scenario::{Place, Predicate};
use crate::{Deployment, Instance, Mode, Scenario, Stored};

/// The nodes a b c over d e f, linked in a grid. Each holds 20 tuples. The windows are 30 and 10.
fn grid(mode: Mode, predicate: Predicate) -> Instance {
    let mut scenario = Scenario::default();
    (scenario.network.radius, scenario.network.memory) = (1.0, 20);
    let query = &mut scenario.query;
    (query.mode, query.predicate, query.sink) = (mode, predicate, Place::Point(Point::ORIGIN));
    (query.r.tuples, query.r.window, query.s.tuples, query.s.window) = (30, Some(30), 30, Some(10));
    let at = (0..6).map(|node| Point::new(f64::from(node % 3), f64::from(node / 3))).collect();
    Instance::new(&scenario, Deployment::new("abcdef".chars().map(String::from).collect(), at))
        .unwrap()
}

/// R is stored on a and b, and S on e.
fn sound() -> OpenPlan {
    let flows = [OpenFlow::new(3, vec![[3, 4]]), OpenFlow::new(2, vec![[2, 1], [0, 1]])];
    let stores = [(0, [20, 0]), (1, [10, 0]), (4, [0, 10])];
    OpenPlan::new(Stored::Both, vec![OpenPart::new(1.0, stores.into(), flows)])
}

fn fault_in(instance: &Instance, spoil: impl FnOnce(&mut OpenPlan)) -> String {
    let mut plan = sound();
    spoil(&mut plan);
    plan.validate(instance).map_or_else(|fault| fault.to_string(), |()| "none".into())
}

fn fault(spoil: impl FnOnce(&mut OpenPart)) -> String {
    fault_in(&grid(Mode::Stream, Predicate::Any), |plan| spoil(&mut plan.parts[0]))
}

/// Adds a part on node f alone.
fn share_out(plan: &mut OpenPlan, shares: [f64; 2]) {
    plan.parts[0].share = shares[0];
    plan.parts.push(OpenPart::new(
        shares[1],
        [(5, [15, 5])].into(),
        [0, 1].map(|_| OpenFlow::new(5, vec![])),
    ));
}

#[test]
fn a_tree_must_be_one_and_reach_the_other_tables_stores() {
    assert_eq!(fault(|_| ()), "none");
    let with_tree = |tree: &[[usize; 2]]| fault(|part| part.flows[1].tree = tree.to_vec());
    let faults: [(&[[usize; 2]], &str); 6] = [
        (
            &[[2, 1]],
            r#"it does not reach node "a", which stores R, so the results there would be lost"#,
        ),
        (&[[2, 1], [2, 0]], r#"nodes "c" and "a" are not linked"#),
        (&[[2, 2]], r#"nodes "c" and "c" are not linked"#),
        (&[[0, 1]], r#"its links do not connect node "a" with the entry, "c""#),
        (
            &[[2, 1], [1, 0], [0, 1]],
            "its links repeat or form a cycle, so a node would meet a tuple twice",
        ),
        (
            &[[2, 1], [1, 0], [0, 3], [3, 4], [4, 1]],
            "its links repeat or form a cycle, so a node would meet a tuple twice",
        ),
    ];
    for (tree, expected) in faults {
        assert_eq!(with_tree(tree), format!("parts[0].s.tree: {expected}"));
    }
}

#[test]
fn only_a_table_with_nothing_to_meet_may_have_no_entry() {
    assert_eq!(
        fault(|part| part.flows[0] = OpenFlow::default()),
        "parts[0].r.entry: without one, R would not meet the stores of S, so their results would be lost"
    );
    let direct = |tree| {
        fault_in(&grid(Mode::Static, Predicate::Any), |plan| {
            plan.stored = Stored::R;
            plan.parts[0].stores.remove(&4);
            plan.parts[0].flows[0] = OpenFlow { entry: None, tree };
        })
    };
    assert_eq!(direct(vec![]), "none");
    assert_eq!(
        direct(vec![[3, 4]]),
        "parts[0].r.entry: a tree needs one; give it, or leave the tree empty"
    );
}

#[test]
fn quotas_must_hold_what_is_stored_and_fit_the_memory() {
    assert_eq!(
        fault(|part| part.stores.extend([(1, [9, 0])])),
        "parts[0].stores: the quotas for R add up to 29, but this part must hold 30 of its tuples"
    );
    assert_eq!(
        fault(|part| part.stores.extend([(4, [0, 21])])),
        r#"parts: the quotas of node "e" add up to 21 tuples, but its memory holds 20"#
    );
    let twice = |plan: &mut OpenPlan| {
        plan.parts[0].share = 0.5;
        plan.parts.push(plan.parts[0].clone());
    };
    assert_eq!(
        fault_in(&grid(Mode::Stream, Predicate::Equal), twice),
        r#"parts: the quotas of node "a" add up to 40 tuples, but its memory holds 20"#
    );
    let tables = grid(Mode::Static, Predicate::Any);
    assert!(fault_in(&tables, |_| ()).starts_with(r#"stored: stored is "both", but"#));
    assert_eq!(
        fault_in(&tables, |plan| plan.stored = Stored::R),
        "parts[0].stores: S has quotas, but only R is stored"
    );
}

#[test]
fn parts_must_share_out_the_keys_of_an_equality() {
    let equal = grid(Mode::Stream, Predicate::Equal);
    let with_shares = |shares| fault_in(&equal, |plan| share_out(plan, shares));
    assert_eq!(with_shares([0.5, 0.5]), "none");
    assert_eq!(
        with_shares([0.5, 0.25]),
        "parts: the shares add up to 0.75, not 1, so some keys would not be joined exactly once"
    );
    for share in [0.0, -0.5, 1.5, f64::NAN] {
        assert_eq!(
            with_shares([0.5, share]),
            "parts[1].share: give a number above 0, and at most 1"
        );
    }
    assert!(fault_in(&equal, |plan| plan.parts.clear()).contains("the shares add up to 0, not 1"));
    let any = fault_in(&grid(Mode::Stream, Predicate::Any), |plan| share_out(plan, [0.5, 0.5]));
    assert!(
        any.starts_with("parts: tuples in different parts never meet, so results would be lost")
    );
    let named_twice = |plan: &mut OpenPlan| {
        share_out(plan, [0.5, 0.5]);
        plan.parts.iter_mut().for_each(|part| part.keys = Some(vec!["7".into()]));
    };
    assert_eq!(
        fault_in(&equal, named_twice),
        r#"parts: the key "7" is named twice; give it to one part"#
    );
}

#[test]
fn whole_keys_need_room_and_must_bear_out_the_shares() {
    // There are five keys, each with 6 tuples of R and 2 of S.
    let mut equal = grid(Mode::Stream, Predicate::Equal);
    (equal.query.selectivity, equal.query.memory) = (0.2, 40);
    let with_parts = |parts: &[(f64, [u64; 2])]| {
        let part = |(node, &(share, quotas))| {
            OpenPart::new(
                share,
                [(node, quotas)].into(),
                [0, 1].map(|_| OpenFlow::new(node, vec![])),
            )
        };
        fault_in(&equal, |plan| plan.parts = parts.iter().enumerate().map(part).collect())
    };
    assert_eq!(
        with_parts(&[(0.5, [15, 5]); 2]),
        "parts[0].stores: the quotas for R add up to 15, but keys are whole, and this part's 3 of \
         the 5 have 18 of its tuples, so results would be lost"
    );
    assert_eq!(with_parts(&[(0.5, [15, 5]), (0.5, [18, 6])]), "none");
    let passed_on = with_parts(&[(0.35, [11, 4]), (0.35, [11, 4]), (0.3, [30, 10])]);
    assert!(
        passed_on.starts_with(
            "parts[2].share: it is 0.3, but the keys that fall to this part have 0.6000"
        )
    );
}

#[test]
fn a_node_outside_the_network_is_named_where_it_stands() {
    let unknown = "node number 6 is not in the network";
    assert_eq!(
        fault(|part| part.stores.extend([(6, [0, 0])])),
        format!("parts[0].stores: {unknown}")
    );
    assert_eq!(fault(|part| part.flows[1].entry = Some(6)), format!("parts[0].s: {unknown}"));
}
