//! One prepared evaluator for many plans.

use joinbench_cost::KeptRoutes;
use joinbench_formats::{FormatError, NodeIds, PlanFile, PlanResolver};
use joinbench_model::{Arrangement, Node, Plan};
use joinbench_planner::Problem;
use joinbench_records::CostTerms;

use crate::scoring::{mean_terms, shifts_of};

/// Validates and scores any number of plans of any kind on one problem, and keeps its routes from
/// one to the next. It borrows nothing, and any number of threads may share it.
///
/// Its costs are those that [`compare`](crate::compare) reports, though that routes afresh.
///
/// ```
/// # use joinbench_model::{Placement, Plan, Scenario};
/// # use joinbench_runner::{Evaluator, load};
/// # let mut scenario = Scenario::default();
/// # (scenario.network.nodes, scenario.network.radius) = (Some(100), 2.0);
/// let loaded = load(scenario)?;
/// let (evaluator, instance) = (Evaluator::new(&loaded.problem), &loaded.problem.instance);
/// let stored = instance.query.choices()[0];
/// assert!(evaluator.cost(&Plan::Nodes(Placement::base_station(instance.sink, stored)))? > 0.0);
/// // A single node has no room for the join.
/// assert!(evaluator.cost(&Plan::Nodes(Placement::new(vec![0], [0, 0], stored))).is_err());
/// # Ok::<(), joinbench_runner::RunError>(())
/// ```
#[derive(Debug)]
pub struct Evaluator {
    routes: KeptRoutes,
    ids: NodeIds,
    fetch: f64,
}

impl Evaluator {
    /// Prepares to score plans. This builds the problem's hop tables, unless it has them already.
    pub fn new(problem: &Problem) -> Evaluator {
        let instance = &problem.instance;
        Evaluator {
            routes: KeptRoutes::new(instance.clone(), problem.hop_tables().clone()),
            ids: NodeIds::of(instance),
            fetch: problem.fetch(),
        }
    }

    /// The instance with its router, its hop tables and the cost of any route.
    pub fn routes(&self) -> &KeptRoutes {
        &self.routes
    }

    /// The node with this id, if the largest component has one.
    pub fn node(&self, id: &str) -> Option<Node> {
        self.ids.node(id)
    }

    /// The cost of a plan in tuple-hops, or why the plan is invalid.
    pub fn cost(&self, plan: &Plan) -> Result<f64, FormatError> {
        self.terms(plan).map(|terms| terms.total())
    }

    /// The terms of a plan's cost, or why the plan is invalid.
    pub fn terms(&self, plan: &Plan) -> Result<CostTerms, FormatError> {
        let instance = self.routes.instance();
        self.checked_terms(plan, |shift| {
            shift.validate(instance).map_err(|fault| fault.to_string())
        })
    }

    /// As [`terms`](Self::terms), for the keys of a plan file.
    pub fn terms_of_keys(&self, keys: &PlanFile) -> Result<CostTerms, FormatError> {
        self.checked_terms(&self.resolve(keys)?, |_| Ok(()))
    }

    /// The valid plan that the keys of a plan file describe.
    pub fn resolve(&self, keys: &PlanFile) -> Result<Plan, FormatError> {
        self.resolver().resolve(keys)
    }

    /// What reads plans and their parts, with the ids indexed already.
    pub fn resolver(&self) -> PlanResolver<'_> {
        PlanResolver::with_ids(self.routes.instance(), &self.ids)
    }

    fn checked_terms(
        &self,
        plan: &Plan,
        check: impl Fn(&Arrangement) -> Result<(), String>,
    ) -> Result<CostTerms, FormatError> {
        let shifts = shifts_of(self.routes.instance(), self.routes.router(), plan);
        let score = |shift: &Arrangement| check(shift).map(|()| self.routes.score(shift));
        shifts.and_then(|shifts| mean_terms(&shifts, self.fetch, score)).map_err(FormatError::new)
    }
}
