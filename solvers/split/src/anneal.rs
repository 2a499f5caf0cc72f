//! Simulated annealing over pairs of trees.

use joinbench_model::Node;
use joinbench_planner::Search;
use rand::Rng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use crate::draft::Draft;
use crate::trees::Trees;
use crate::zone::Zone;

/// The first and the last temperature, as shares of the cost of a link to the busier table, and to
/// the quieter.
const TEMPERATURES: [f64; 2] = [0.06, 0.007];
/// One of so many moves swaps the trees, which takes as long as many others.
const SWAP_ODDS: u32 = 64;
/// The moves between looks at the clock.
const BATCH: u64 = 256;

/// The cheapest trees met in `moves` random moves from `start`.
pub(crate) fn anneal(
    zone: &Zone<'_>,
    start: &Trees,
    moves: u64,
    rng: ChaCha8Rng,
    search: &Search,
) -> Option<Trees> {
    let mut mover = Mover { draft: Draft::new(zone, start), rng };
    let mut cost = mover.draft.price()?;
    mover.draft.commit();
    let (mut best, mut least) = (None, cost);
    let [r, s] = start.demand.tuples.map(|tuples| tuples.max(1.0));
    let (mut temperature, last) = (TEMPERATURES[0] * r.max(s), TEMPERATURES[1] * r.min(s));
    let cooling = (last / temperature).powf(1.0 / moves as f64);
    for step in 0..moves {
        if step % BATCH == 0 && search.should_stop() {
            break;
        }
        temperature *= cooling;
        let allowed = cost - temperature * mover.rng.random::<f64>().ln();
        match mover.propose().and_then(|()| mover.draft.price()) {
            Some(moved) if moved <= allowed => {
                mover.draft.commit();
                cost = moved;
                if cost < least * (1.0 - 1e-12) {
                    (best, least) = (Some(mover.draft.trees()), cost);
                }
            }
            _ => mover.draft.revert(),
        }
    }
    best
}

struct Mover<'a> {
    draft: Draft<'a>,
    rng: ChaCha8Rng,
}

impl Mover<'_> {
    /// Edits the draft at random, or gives `None` if the chosen move cannot be made.
    fn propose(&mut self) -> Option<()> {
        if self.rng.random_range(0..SWAP_ODDS) == 0 {
            return self.swap();
        }
        let table = self.rng.random_range(0..2usize);
        let table = if self.draft.members[table].is_empty() { 1 - table } else { table };
        match self.rng.random_range(0..20) {
            0..2 => self.shift(table, 1, 0),
            2..4 => self.shift(table, 0, 1),
            4..9 => self.shift(table, 1, 1),
            9..11 => {
                let [added, removed] = [0; 2].map(|_| self.rng.random_range(1..4));
                self.shift(table, added, removed)
            }
            11..13 => self.shift(table, 1, 1).and_then(|()| self.shift(1 - table, 1, 1)),
            13..18 => self.sidestep(table).map(drop),
            _ => self.trade(table),
        }
    }

    /// Adds a path of nodes somewhere, and removes some nodes that are likely to be leaves.
    fn shift(&mut self, table: usize, added: usize, removed: usize) -> Option<()> {
        let draws = *[1, 8].choose(&mut self.rng)?;
        let mut end = self.outermost(table, draws)?;
        for _ in 0..added {
            end = self.neighbour(end, |draft, node| !draft.is_member[table][node])?;
            self.draft.toggle(table, end);
        }
        for _ in 0..removed {
            let leaf = self.outermost(table, 12)?;
            self.draft.toggle(table, leaf);
        }
        Some(())
    }

    /// Replaces a node by one of its neighbours, and gives the two.
    fn sidestep(&mut self, table: usize) -> Option<[Node; 2]> {
        let old = self.outermost(table, 1)?;
        let new = self.neighbour(old, |draft, node| !draft.is_member[table][node])?;
        self.draft.toggle(table, old);
        self.draft.toggle(table, new);
        Some([old, new])
    }

    /// Sidesteps, and has the other tree give way or follow.
    fn trade(&mut self, table: usize) -> Option<()> {
        let [old, new] = self.sidestep(table)?;
        let other = &self.draft.is_member[1 - table];
        (other[old] != other[new]).then(|| {
            self.draft.toggle(1 - table, old);
            self.draft.toggle(1 - table, new);
        })
    }

    /// Swaps the tables' roles: each takes the other's tree, and so is stored where the other was.
    /// No chain of small moves does that without passing through much dearer plans.
    fn swap(&mut self) -> Option<()> {
        let Draft { members, is_member, .. } = &self.draft;
        let nodes = members.iter().flatten().map(|member| member.node);
        let apart: Vec<Node> =
            nodes.filter(|&node| is_member[0][node] != is_member[1][node]).collect();
        if apart.is_empty() || members.iter().any(Vec::is_empty) {
            return None;
        }
        for node in apart {
            (0..2).for_each(|table| self.draft.toggle(table, node));
        }
        Some(())
    }

    /// Of some random nodes of a tree, the one with the fewest neighbours on it.
    fn outermost(&mut self, table: usize, draws: usize) -> Option<Node> {
        let Draft { members, is_member, zone, .. } = &self.draft;
        let draws = draws.min(members[table].len().div_ceil(2));
        let nodes = (0..draws).filter_map(|_| Some(members[table].choose(&mut self.rng)?.node));
        nodes.min_by_key(|&node| {
            zone.network.neighbours(node).filter(|&next| is_member[table][next]).count()
        })
    }

    fn neighbour(
        &mut self,
        node: Node,
        is_wanted: impl Fn(&Draft<'_>, Node) -> bool,
    ) -> Option<Node> {
        let mut wanted =
            self.draft.zone.network.neighbours(node).filter(|&next| is_wanted(&self.draft, next));
        let count = wanted.clone().count();
        wanted.nth(self.rng.random_range(0..count.max(1)))
    }
}

#[cfg(test)]
mod tests {
    use joinbench_planner::testing::any_problem;
    use rand::SeedableRng;

    use super::*;
    use crate::starts;

    /// The draft keeps its ways home up to date, and measures only some of the routes to each home.
    #[test]
    fn after_any_moves_the_draft_costs_what_its_trees_cost_afresh() {
        let mut swaps = 0;
        for seed in 0..24 {
            let problem = any_problem(seed, 20);
            let start = starts::all(&problem, &Search::unlimited(), 1).remove(0).trees;
            let new_zone =
                || Zone::around(&problem, &start, &mut ChaCha8Rng::seed_from_u64(0)).unwrap();
            let zone = new_zone();
            let mut mover =
                Mover { draft: Draft::new(&zone, &start), rng: ChaCha8Rng::seed_from_u64(seed) };
            mover.draft.price().unwrap();
            mover.draft.commit();
            for step in 0..200 {
                let ([r, s], is_swap) = (mover.draft.trees().nodes, step % 10 == 0);
                let moved = if is_swap { mover.swap() } else { mover.propose() };
                let Some(cost) = moved.and_then(|()| mover.draft.price()) else {
                    mover.draft.revert();
                    continue;
                };
                mover.draft.commit();
                let trees = mover.draft.trees();
                let afresh = Draft::new(&new_zone(), &trees).price().unwrap();
                assert!(
                    (cost - afresh).abs() <= 1e-9 * afresh,
                    "seed {seed}: {cost}, not {afresh}"
                );
                assert!(!is_swap || trees.nodes == [s, r], "seed {seed}");
                swaps += usize::from(is_swap);
            }
        }
        assert!(swaps > 50, "only {swaps} swaps were made");
    }
}
