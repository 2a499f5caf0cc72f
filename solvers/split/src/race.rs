//! Successive halving: each round anneals the better half of the last one's trees twice as long.

use joinbench_cost::score_open;
use joinbench_model::Plan;
use joinbench_planner::{Problem, Search};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use crate::anneal::anneal;
use crate::trees::Candidate;
use crate::zone::Zone;

/// The last round has this many entrants.
const FINALISTS: usize = 2;
/// Trees get moves as if they had at least this many nodes, and a move's time grows with their
/// size, so larger ones than the second number get fewer.
const SIZES: [u64; 2] = [12, 64];

pub(crate) struct Race<'a> {
    pub problem: &'a Problem,
    pub search: &'a Search,
    /// The moves that the first round tries for each node of an entrant's trees.
    pub moves: u64,
    pub seed: u64,
}

impl Race<'_> {
    /// The best plan found, which is no dearer than any start.
    pub fn run(&self, mut field: Vec<Candidate>) -> Option<Plan> {
        let mut least = f64::INFINITY;
        let mut rank = |field: &mut Vec<Candidate>| {
            field.sort_by(|a, b| a.cost.total_cmp(&b.cost));
            field.dedup_by(|a, b| a.trees == b.trees);
            if let Some(best) = field.first().filter(|best| best.cost < least) {
                least = best.cost;
                self.search.improved(Plan::Open(best.plan.clone()));
            }
        };
        let mut places = field.len();
        rank(&mut field);
        for round in 0.. {
            if self.search.should_stop() {
                break;
            }
            field.truncate(places);
            field = self.play(round, field);
            rank(&mut field);
            if places <= FINALISTS {
                // Notes whether a limit cut the last round short.
                self.search.should_stop();
                break;
            }
            places = places.div_ceil(2);
        }
        field.into_iter().next().map(|best| Plan::Open(best.plan))
    }

    /// The work is shared out beforehand and counted afterwards, so threads change nothing.
    fn play(&self, round: u64, field: Vec<Candidate>) -> Vec<Candidate> {
        let mut left = self.search.remaining_work().unwrap_or(u64::MAX);
        let allot = |entrant: &Candidate| {
            let size = (entrant.trees.size() as u64).max(SIZES[0]);
            let moves =
                ((self.moves << round) * size.min(SIZES[1].pow(2).div_ceil(size))).min(left);
            left -= moves;
            moves
        };
        let moves: Vec<u64> = field.iter().map(allot).collect();
        let improve = |(place, entrant): (usize, Candidate)| {
            let mut rng = ChaCha8Rng::seed_from_u64(self.seed);
            rng.set_stream(round << 32 | place as u64);
            let annealed = self.improve(&entrant, moves[place], rng);
            annealed.filter(|annealed| annealed.cost < entrant.cost).unwrap_or(entrant)
        };
        let field = field.into_par_iter().enumerate().map(improve).collect();
        self.search.count(moves.iter().sum());
        field
    }

    fn improve(&self, entrant: &Candidate, moves: u64, mut rng: ChaCha8Rng) -> Option<Candidate> {
        if moves == 0 || self.search.should_stop() {
            return None;
        }
        let Problem { instance, router, .. } = self.problem;
        let zone = Zone::around(self.problem, &entrant.trees, &mut rng)?;
        let annealed =
            anneal(&zone, &entrant.trees, moves, rng, self.search)?.evaluate(self.problem)?;
        debug_assert!(
            score_open(instance, router, &annealed.plan)
                .is_ok_and(|score| (score.total() - annealed.cost).abs() <= 1e-9 * annealed.cost)
        );
        Some(annealed)
    }
}
