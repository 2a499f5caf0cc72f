//! The search over blocks, least bound first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use joinbench_model::{Node, Placement, Plan};
use joinbench_planner::{Ending, Outcome, Problem, Search};
use ordered_float::OrderedFloat;

use crate::block::Block;
use crate::costs::{Costs, TOLERANCE};
use crate::sizes::sizes;
use crate::warm_start::warm_start;
use crate::{limits, reduction, solver};

/// A set of regions that has not been ruled out. `sizes` lists the workloads, sizes and rooms.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Task {
    /// One block, whose next program takes its `core` most promising nodes.
    Block { size: usize, anchor: Node, core: usize },
    /// Every block of one entry of `sizes`.
    Size(usize),
}

/// Why a task was left unfinished.
enum Stop {
    OutOfTime,
    Failed(String),
}

pub(crate) struct Proof<'a> {
    problem: &'a Problem,
    search: &'a Search,
    sizes: Vec<(Costs<'a>, f64)>,
    /// The first program of a block has about this many nodes for each one that is to be chosen.
    core: usize,
    open: BinaryHeap<Reverse<(OrderedFloat<f64>, Task)>>,
    best: Placement,
    cost: f64,
}

impl<'a> Proof<'a> {
    pub(crate) fn new(
        problem: &'a Problem,
        search: &'a Search,
        start: Placement,
        core: usize,
    ) -> Self {
        search.improved(Plan::Nodes(start.clone()));
        let cost = problem.cost(&start);
        Proof {
            problem,
            search,
            sizes: sizes(problem, cost),
            core,
            open: BinaryHeap::new(),
            best: start,
            cost,
        }
    }

    /// With equal memories the least size is usually the best, so it goes first and its plan
    /// prunes the others.
    pub(crate) fn run(mut self) -> Outcome {
        let is_least =
            |costs: &Costs| costs.size == costs.workload.least_size && costs.rooms.is_none();
        self.open_sizes(is_least);
        let first = self.exhaust();
        self.open_sizes(|costs| !is_least(costs));
        let result = first.and_then(|()| self.exhaust());

        let least_open = self.open.peek().map(|&Reverse((bound, _))| bound.0);
        let bound = least_open.filter(|&bound| bound < self.cutoff()).unwrap_or(self.cost);
        let mut outcome = Outcome::finished(Plan::Nodes(self.best)).with_bound(bound);
        outcome.ending = match result {
            Ok(()) => Ending::Finished,
            Err(Stop::OutOfTime) => Ending::OutOfTime,
            Err(Stop::Failed(reason)) => Ending::Failed(reason),
        };
        outcome
    }

    fn cutoff(&self) -> f64 {
        self.cost * (1.0 - TOLERANCE)
    }

    fn open_sizes(&mut self, is_wanted: impl Fn(&Costs) -> bool) {
        for size in 0..self.sizes.len() {
            let (costs, bound) = self.sizes[size];
            if is_wanted(&costs) {
                self.add(bound, Task::Size(size));
            }
        }
    }

    fn add(&mut self, bound: f64, task: Task) {
        if bound < self.cutoff() {
            self.open.push(Reverse((OrderedFloat(bound.max(0.0)), task)));
        }
    }

    fn exhaust(&mut self) -> Result<(), Stop> {
        while let Some(Reverse((OrderedFloat(bound), task))) = self.open.pop() {
            if bound < self.cutoff() {
                self.work_on(task, bound).inspect_err(|_| self.add(bound, task))?;
            }
        }
        Ok(())
    }

    fn work_on(&mut self, task: Task, bound: f64) -> Result<(), Stop> {
        if self.search.should_stop() {
            return Err(Stop::OutOfTime);
        }
        match task {
            Task::Size(size) => self.split_by_anchor(size, bound),
            Task::Block { size, anchor, core } => self.narrow(size, anchor, core, bound),
        }
    }

    fn split_by_anchor(&mut self, size: usize, bound: f64) -> Result<(), Stop> {
        let (costs, _) = self.sizes[size];
        limits::check_memory(self.problem, costs.size)
            .map_err(|why| Stop::Failed(why.to_string()))?;
        let anchors = reduction::anchors(costs, self.cutoff(), self.search);
        for (anchor, own) in anchors.ok_or(Stop::OutOfTime)? {
            let core = self.core * costs.size;
            self.add(bound.max(own), Task::Block { size, anchor, core });
        }
        Ok(())
    }

    /// Solves a block on its core. A region that uses any other node costs at least that node's
    /// bound, so the block comes back with a higher bound and twice the core until none is left.
    fn narrow(&mut self, size: usize, anchor: Node, core: usize, bound: f64) -> Result<(), Stop> {
        let (costs, _) = self.sizes[size];
        let members = reduction::members(costs, anchor, self.cutoff(), self.search);
        let members = members.ok_or(Stop::OutOfTime)?;
        let Some(&(_, least)) = members.first() else { return Ok(()) };
        let slack = self.cost * TOLERANCE;
        let whole = Block::on(costs, anchor, members.iter().map(|&(node, _)| node));
        // A higher bound sends the block back in line, and a better plan removes more of its nodes.
        if least > bound + slack
            || warm_start(&whole, self.search).is_some_and(|start| self.offer(start))
        {
            self.add(bound.max(least), Task::Block { size, anchor, core });
            return Ok(());
        }
        // Nodes that tie stay together, as only all of them are sure to hold a whole tree.
        let (_, threshold) = members[core.min(members.len()) - 1];
        let taken = members.partition_point(|&(_, bound)| bound <= threshold + slack);
        self.solve(&Block::on(costs, anchor, members[..taken].iter().map(|&(node, _)| node)))?;
        if let Some(&(_, next)) = members.get(taken) {
            self.add(bound.max(next), Task::Block { size, anchor, core: 2 * taken });
        }
        Ok(())
    }

    fn solve(&mut self, block: &Block) -> Result<(), Stop> {
        let fault = |what: String| Stop::Failed(format!("the solver failed: {what}"));
        limits::check_links(block.patch.link_ends(), limits::MAX_LINK_ENDS)
            .map_err(|why| Stop::Failed(why.to_string()))?;
        let answer = solver::solve(block, self.cutoff(), self.search).map_err(fault)?;
        if let Some(placement) = answer.placement {
            placement.validate(&self.problem.instance).map_err(|error| fault(error.to_string()))?;
            self.offer(placement);
        }
        if answer.is_proven { Ok(()) } else { Err(Stop::OutOfTime) }
    }

    /// Keeps the placement if it is the best so far, and tells whether it is.
    fn offer(&mut self, placement: Placement) -> bool {
        let cost = self.problem.cost(&placement);
        let is_better = cost < self.cost;
        if is_better {
            self.search.improved(Plan::Nodes(placement.clone()));
            (self.best, self.cost) = (placement, cost);
        }
        is_better
    }
}
