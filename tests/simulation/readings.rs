//! Whole keys and unequally busy sources, against the simulator.

use std::sync::Arc;

use joinbench::cost::{floor, score, score_open};
use joinbench::model::scenario::Predicate as Assumed;
use joinbench::model::{Instance, OpenFlow, OpenPart, OpenPlan, Plan, RecordedKeys, Table};
use joinbench::planner::Problem;
use joinbench::planner::testing::{any_problem, random_problem};
use joinbench::sim::{MISSING, Predicate, Reading, Tuples};
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::simulator;

const KEYS: i64 = 7;

/// The problem on random readings of a few keys. Early keys and early sources can be the busiest.
pub fn recorded(problem: &Problem, rng: &mut ChaCha8Rng) -> (Problem, Tuples, Vec<Reading>) {
    let unread = &problem.instance;
    let counts = unread.query.tuples.map(|tuples| tuples as usize);
    let mut tables = [vec![Table::R; counts[0]], vec![Table::S; counts[1]]].concat();
    tables.shuffle(rng);
    let skew = rng.random_range(1..4);
    let read = |table| {
        let mut skewed = |count: usize| (rng.random::<f64>().powi(skew) * count as f64) as usize;
        let source = unread.sources(table)[skewed(unread.sources(table).len())];
        let value = Some(skewed(KEYS as usize + 1) as i64).filter(|&key| key < KEYS);
        Reading { table, source, value: value.unwrap_or(MISSING) }
    };
    let readings: Vec<Reading> = tables.into_iter().map(read).collect();
    let tuples = Tuples::recorded(unread, &readings, Predicate::Within(0)).unwrap();
    let of_tuples = Table::BOTH.map(|table| {
        let own = readings.iter().filter(|reading| reading.table == table);
        own.map(|reading| u32::try_from(reading.value).ok()).collect()
    });
    let names = (0..KEYS).map(|key| key.to_string()).collect();
    let mut measured = tuples.measurements().unwrap();
    measured.keys = Some(Arc::new(RecordedKeys::new(names, of_tuples)));
    measured.matched = Some(tuples.matched());
    let instance = unread.with_readings(measured).unwrap();
    (Problem::new(problem.scenario.clone(), instance), tuples, readings)
}

/// Parts of one node each, with the room that their shares alone would ask for and a little more.
fn tight_plan(instance: &Instance, shares: &[f64], rng: &mut ChaCha8Rng) -> OpenPlan {
    let stored = instance.query.choices()[0];
    let part = |(node, &share): (usize, &f64)| {
        let spare = [1.0, 1.1, 2.0, 3.0][rng.random_range(0..4)];
        let quotas =
            instance.query.held(stored).map(|held| (spare * share * held as f64).ceil() as u64);
        OpenPart::new(share, [(node, quotas)].into(), [0, 1].map(|_| OpenFlow::new(node, vec![])))
    };
    OpenPlan::new(stored, shares.iter().enumerate().map(part).collect())
}

fn roomy_equality(seed: u64, rng: &mut ChaCha8Rng) -> Problem {
    let mut problem = random_problem(seed, 12);
    let query = &mut problem.instance.query;
    (query.predicate, query.memory) = (Assumed::Equal, 1000);
    query.tuples = [0; 2].map(|_| rng.random_range(20..90));
    query.windows = query.windows.map(|window| window.min(1) * rng.random_range(5..40));
    query.selectivity = 1.0 / rng.random_range(1.0..12.0);
    problem
}

#[test]
fn an_accepted_plan_of_several_parts_loses_nothing_and_a_refused_one_can_be_mended() {
    let mut verdicts = [[0; 2]; 3];
    for seed in 0..600 {
        let (mut rng, kind) = (ChaCha8Rng::seed_from_u64(seed), seed as usize % 3);
        let mut problem = roomy_equality(seed, &mut rng);
        let mut tuples = Tuples::synthetic(&problem.instance).unwrap();
        let mut weights: Vec<f64> =
            (0..rng.random_range(2..5)).map(|_| rng.random_range(1.0..4.0)).collect();
        let parts = weights.len() as i64;
        // The keys are synthetic, or real and hashed, or real and named.
        if kind > 0 {
            let readings;
            (problem, tuples, readings) = recorded(&problem, &mut rng);
            for (part, weight) in (0..).zip(&mut weights).filter(|_| kind == 2) {
                let own = readings.iter().filter(|it| it.value >= 0 && it.value % parts == part);
                *weight = own.count() as f64 + 1e-3;
            }
        }
        let shares: Vec<f64> = weights.iter().map(|it| it / weights.iter().sum::<f64>()).collect();
        let mut plan = tight_plan(&problem.instance, &shares, &mut rng);
        for (index, part) in (0..).zip(&mut plan.parts).filter(|_| kind == 2) {
            part.keys =
                Some((index..KEYS).step_by(parts as usize).map(|key| key.to_string()).collect());
        }
        let is_valid = plan.validate(&problem.instance).is_ok();
        verdicts[kind][usize::from(is_valid)] += 1;
        let mended = simulator(&problem).mend(&Plan::Open(plan.clone()));
        assert_eq!(mended == Some(Plan::Open(plan)), is_valid, "seed {seed}");
        // More room cannot make true a share that the hash belies.
        let Some(mended) = mended else {
            assert_eq!(kind, 1, "seed {seed}");
            continue;
        };
        let round = simulator(&problem).play(&tuples, &mended, |_| ()).unwrap();
        assert_eq!((round.results, round.overflowed), (tuples.central_results(), 0), "seed {seed}");
    }
    assert!(verdicts.as_flattened().iter().all(|&count| count >= 5), "{verdicts:?}");
}

#[test]
fn a_part_cannot_claim_the_tuples_of_keys_that_it_does_not_get() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let (problem, _, readings) = recorded(&roomy_equality(0, &mut rng), &mut rng);
    let mut plan = tight_plan(&problem.instance, &[0.999, 0.001], &mut rng);
    plan.parts.iter_mut().flat_map(|part| part.stores.values_mut()).for_each(|it| *it = [500; 2]);
    plan.parts[1].keys = Some(vec!["0".into()]);
    let count =
        |keys: std::ops::Range<i64>| readings.iter().filter(|it| keys.contains(&it.value)).count();
    let share = count(0..1) as f64 / count(0..KEYS) as f64;
    let error = score_open(&problem.instance, &problem.router, &plan).unwrap_err();
    assert_eq!(error.key, "parts[1].share");
    assert!(error.fault.contains(&format!("have {share:.4} of the tuples")), "{error}");
}

#[test]
fn sources_count_by_their_readings_in_the_cost_the_tables_and_the_floor() {
    let mut uneven = 0;
    for seed in 0..40 {
        let (problem, _, readings) =
            recorded(&any_problem(seed, 60), &mut ChaCha8Rng::seed_from_u64(seed));
        let (instance, router) = (&problem.instance, &problem.router);
        uneven += usize::from(instance.sources(Table::R).len() > 1);
        let sent_to = |node, table: Table| -> f64 {
            let (own, mut routes) =
                (readings.iter().filter(|it| it.table == table), router.to(node));
            own.map(|reading| routes.cost(reading.source).unwrap()).sum()
        };
        for (node, table) in
            instance.network.nodes().step_by(7).zip(Table::BOTH.into_iter().cycle())
        {
            let mean = sent_to(node, table) / instance.query.tuples[table.index()] as f64;
            assert_eq!(problem.hop_tables().from_table[table.index()][node], mean, "seed {seed}");
        }
        let stored = instance.query.choices()[0];
        let base_station = joinbench::model::Placement::base_station(instance.sink, stored);
        let cost = score(instance, router, &base_station).unwrap().total();
        let sent = sent_to(instance.sink, Table::R) + sent_to(instance.sink, Table::S);
        assert!((cost - sent).abs() <= 1e-9 * sent, "seed {seed}: {cost}, not {sent}");
        assert!(floor(instance).cost <= sent * (1.0 + 1e-9), "seed {seed}");
    }
    assert!(uneven >= 10);
}
