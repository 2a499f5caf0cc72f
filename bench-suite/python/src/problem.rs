//! A problem as Python sees it: its arrays, its routes and its evaluator.

use std::sync::{Arc, OnceLock};

use joinbench::formats::PlanFile;
use joinbench::model::{Instance, Node, Placement, Plan, Stop, Stored};
use joinbench::planner;
use joinbench::records::CostTerms;
use joinbench::runner::{Evaluator, Inputs, Loaded, Snapshot, external};
use numpy::PyArray1;
use pyo3::prelude::*;
use serde_json::{Value, json};

use crate::error::{Error, guarded};
use crate::reading::Reader;
use crate::values::to_plan;
use crate::{batch, job};

type Array<'py, T> = Bound<'py, PyArray1<T>>;

/// A loaded scenario, and what it can be built from again.
pub struct Whole {
    pub snapshot: Snapshot,
    pub loaded: Loaded,
}

enum Origin {
    User(Arc<Whole>),
    /// The runner made it for a planner, as each instance of a sweep is made.
    Runner(Box<planner::Problem>, Inputs),
}

#[derive(Clone)]
#[pyclass(frozen, module = "joinbench._native")]
pub struct Problem {
    origin: Arc<Origin>,
    evaluator: Arc<OnceLock<Arc<Evaluator>>>,
    /// The threads that a batch may use, or 0 for all.
    threads: usize,
}

impl Problem {
    pub fn load(snapshot: Snapshot) -> Result<Problem, Error> {
        let whole = Whole { loaded: snapshot.load()?, snapshot };
        Ok(Problem {
            origin: Origin::User(whole.into()).into(),
            evaluator: Arc::default(),
            threads: 0,
        })
    }

    /// What a planner gets for `problem`, with the threads of its run. If that is the `user`'s own
    /// problem, it shares the routes that are kept for it.
    pub fn for_planner(
        problem: &planner::Problem,
        user: Option<&Problem>,
        inputs: &Inputs,
    ) -> Problem {
        let threads = rayon::current_num_threads();
        let handed = match user.filter(|user| std::ptr::eq(user.inner(), problem)) {
            Some(user) => Problem { threads, ..user.clone() },
            None => Problem {
                origin: Origin::Runner(problem.clone().into(), inputs.clone()).into(),
                evaluator: Arc::default(),
                threads,
            },
        };
        handed.prepare();
        handed
    }

    pub fn inner(&self) -> &planner::Problem {
        match &*self.origin {
            Origin::User(whole) => &whole.loaded.problem,
            Origin::Runner(problem, _) => problem,
        }
    }

    /// Call it inside a job, since a problem that the runner made is loaded again from its scenario.
    pub fn whole(&self) -> Result<Arc<Whole>, Error> {
        let (problem, inputs) = match &*self.origin {
            Origin::User(whole) => return Ok(whole.clone()),
            Origin::Runner(problem, inputs) => (problem, inputs),
        };
        let mut keys = toml::Table::try_from(&problem.scenario).map_err(Error::value)?;
        keys.remove("catalogue");
        let snapshot = Snapshot::take(keys, None, &[], inputs)?;
        let loaded = snapshot.load()?;
        match loaded.problem.instance.query == problem.instance.query {
            true => Ok(Whole { snapshot, loaded }.into()),
            false => {
                Err(Error::value("a problem made of a catalogue's estimates cannot be copied"))
            }
        }
    }

    pub fn evaluator(&self, py: Python<'_>) -> PyResult<&Arc<Evaluator>> {
        if self.evaluator.get().is_none() {
            let problem = self.clone();
            job::run(py, move |caller| {
                problem.prepare_until(&caller.stop);
                Ok(())
            })?;
        }
        Ok(self.evaluator.get().expect("a job that was not interrupted has prepared it"))
    }

    fn prepare_until(&self, stop: &Stop) {
        if self.inner().watched_hop_tables(|_| !stop.is_due()).is_some() {
            self.prepare();
        }
    }

    /// The cell is not held during the work, since a process that forked then would wait for ever.
    fn prepare(&self) {
        if self.evaluator.get().is_none() {
            drop(self.evaluator.set(Evaluator::new(self.inner()).into()));
        }
    }

    fn instance(&self) -> &Instance {
        &self.inner().instance
    }

    fn terms_of(&self, plan: &Bound<'_, PyAny>) -> PyResult<CostTerms> {
        let keys = to_plan(plan)?;
        self.evaluate(plan.py(), |it| it.terms_of_keys(&keys).map_err(Error::invalid_plan))
    }

    /// Does short work with the evaluator, without the GIL.
    pub fn evaluate<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&Evaluator) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let evaluator = self.evaluator(py)?;
        Ok(py.detach(|| guarded(|| work(evaluator)))?)
    }
}

/// The keys of a plan that is on nodes already.
pub fn keys_of(instance: &Instance, plan: &Plan) -> Value {
    let unused_layout = Placement::base_station(instance.sink, Stored::Both);
    json!(PlanFile::new(instance, plan, &unused_layout))
}

fn find(evaluator: &Evaluator, id: &str) -> Result<Node, Error> {
    evaluator.node(id).ok_or_else(|| {
        let known = evaluator.routes().instance().network.id(0);
        Error::Value(format!(
            "no node of the largest component has the id {id:?}; ids look like {known:?}"
        ))
    })
}

#[pymethods]
impl Problem {
    fn to_bytes(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        let problem = self.clone();
        job::run(py, move |_| serde_json::to_vec(&problem.whole()?.snapshot).map_err(Error::value))
    }

    #[staticmethod]
    fn from_bytes(py: Python<'_>, data: &[u8]) -> PyResult<Problem> {
        let data = data.to_vec();
        job::run(py, move |_| Problem::load(serde_json::from_slice(&data).map_err(Error::value)?))
    }

    /// The notices and the warnings of loading.
    fn remarks(&self) -> (Vec<String>, Vec<String>) {
        match &*self.origin {
            Origin::User(whole) => (whole.loaded.notices.clone(), whole.loaded.warnings()),
            Origin::Runner(..) => Default::default(),
        }
    }

    fn scenario(&self) -> PyResult<String> {
        Ok(serde_json::to_string(&self.inner().scenario).map_err(Error::value)?)
    }

    fn query(&self, py: Python<'_>) -> PyResult<String> {
        let problem = self.clone();
        job::run(py, move |_| Ok(external::query_document(problem.inner()).to_string()))
    }

    fn seed(&self) -> u64 {
        self.instance().seed
    }

    fn ids(&self) -> Vec<&str> {
        let network = self.inner().network();
        network.nodes().map(|node| network.id(node)).collect()
    }

    fn positions<'py>(&self, py: Python<'py>) -> Option<Array<'py, f64>> {
        let network = self.inner().network();
        let coordinates = network.positions().iter().flat_map(|at| [at.x, at.y]);
        network.has_positions().then(|| PyArray1::from_iter(py, coordinates))
    }

    fn links<'py>(&self, py: Python<'py>) -> (Array<'py, i64>, Array<'py, f64>) {
        let links = self.inner().network().all_links();
        let ends = links.clone().flat_map(|link| link.ends.map(|end| end as i64));
        (PyArray1::from_iter(py, ends), PyArray1::from_iter(py, links.map(|link| link.cost)))
    }

    fn resources<'py>(&self, py: Python<'py>) -> (Array<'py, i64>, Array<'py, f64>) {
        let (instance, energy) = (self.instance(), &self.inner().scenario.energy);
        let memories = instance.network.nodes().map(|node| instance.memory(node) as i64);
        let battery = |node| instance.network.resources(node).battery.unwrap_or(energy.battery);
        let batteries = instance.network.nodes().map(battery);
        (PyArray1::from_iter(py, memories), PyArray1::from_iter(py, batteries))
    }

    fn hop_tables<'py>(&self, py: Python<'py>) -> PyResult<[Array<'py, f64>; 3]> {
        let tables = self.evaluator(py)?.routes().hop_tables();
        let [from_r, from_s] = &tables.from_table;
        Ok([from_r, from_s, &tables.cost_to_sink].map(|costs| PyArray1::from_slice(py, costs)))
    }

    fn neighbours(&self, py: Python<'_>, node: &str) -> PyResult<Vec<&str>> {
        let network = self.inner().network();
        let node = find(self.evaluator(py)?, node)?;
        Ok(network.neighbours(node).map(|other| network.id(other)).collect())
    }

    fn index(&self, py: Python<'_>, node: &str) -> PyResult<Node> {
        Ok(find(self.evaluator(py)?, node)?)
    }

    fn route(&self, py: Python<'_>, start: &str, end: &str) -> PyResult<Vec<&str>> {
        let path = self.evaluate(py, |evaluator| {
            let (start, end) = (find(evaluator, start)?, find(evaluator, end)?);
            Ok(evaluator.routes().router().to(end).path(start).expect("the network is connected"))
        })?;
        Ok(path.into_iter().map(|node| self.inner().network().id(node)).collect())
    }

    fn route_cost(&self, py: Python<'_>, start: &str, end: &str) -> PyResult<f64> {
        self.evaluate(py, |it| Ok(it.routes().route_cost(find(it, start)?, find(it, end)?)))
    }

    fn cost(&self, plan: &Bound<'_, PyAny>) -> PyResult<f64> {
        Ok(self.terms_of(plan)?.total())
    }

    fn terms(&self, plan: &Bound<'_, PyAny>) -> PyResult<String> {
        Ok(json!(self.terms_of(plan)?).to_string())
    }

    fn costs<'py>(
        &self,
        py: Python<'py>,
        plans: Vec<Bound<'py, PyAny>>,
        invalid: Option<f64>,
    ) -> PyResult<Array<'py, f64>> {
        let costs = batch::costs(py, self.evaluator(py)?, self.threads, &plans, invalid)?;
        Ok(PyArray1::from_vec(py, costs))
    }

    fn best_quotas(
        &self,
        py: Python<'_>,
        r: &Bound<'_, PyAny>,
        s: &Bound<'_, PyAny>,
        stored: Option<&str>,
    ) -> PyResult<String> {
        let resolver = self.evaluator(py)?.resolver();
        let flow = |name, keys| {
            let flow = resolver.flow_of_keys(Reader::of(keys));
            flow.map_err(|error| Error::InvalidPlan(format!("{name}: {error}")))
        };
        let flows = [flow("r", r)?, flow("s", s)?];
        let stored = resolver.stored(stored).map_err(Error::invalid_plan)?;
        self.evaluate(py, |_| {
            let plan = joinbench_split::best_quotas(self.inner(), stored, flows);
            Ok(keys_of(self.instance(), &Plan::Open(plan.map_err(Error::invalid_plan)?))
                .to_string())
        })
    }
}
