//! The instance as an outside planner reads it. Nodes are named by id throughout, as in a plan.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::time::Duration;

use joinbench_model::scenario::EnergySpec;
use joinbench_model::{Message, Node, Routing, Table};
use joinbench_planner::{Problem, Search};
use joinbench_records::FORMAT;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::DEFAULT_TIME_LIMIT;
use crate::Settings;

#[derive(Serialize)]
struct Document<'a, Nodes, Links, Costs, FromTable, ToSink> {
    format: u32,
    seconds: f64,
    work_limit: Option<u64>,
    settings: &'a Settings,
    seed: u64,
    radius: f64,
    routing: Routing,
    query: Value,
    energy: &'a EnergySpec,
    nodes: Nodes,
    links: Links,
    link_costs: Costs,
    hop_tables: Hops<FromTable, ToSink>,
}

#[derive(Serialize)]
struct Hops<FromTable, ToSink> {
    from_r: FromTable,
    from_s: FromTable,
    to_sink: ToSink,
}

#[derive(Serialize)]
struct NamedNode<'a> {
    id: &'a str,
    x: Option<f64>,
    y: Option<f64>,
    memory: u64,
    battery: f64,
}

/// Writes the instance as an outside planner reads it, with the default time limit.
pub fn write_instance(problem: &Problem, writer: impl Write) -> io::Result<()> {
    write(problem, DEFAULT_TIME_LIMIT, None, &Settings::new(), writer)
}

/// Writes the instance to a nameless file, which a command may read at its own pace or not at all.
pub(super) fn spool(
    problem: &Problem,
    time: Duration,
    search: &Search,
    settings: &Settings,
) -> io::Result<File> {
    let mut file = tempfile::tempfile()?;
    let timed = Timed { file: &mut file, search };
    write(problem, time, search.remaining_work(), settings, timed)?;
    file.rewind()?;
    Ok(file)
}

fn write(
    problem: &Problem,
    time: Duration,
    work_limit: Option<u64>,
    settings: &Settings,
    writer: impl Write,
) -> io::Result<()> {
    let (network, tables, energy) =
        (problem.network(), problem.hop_tables(), &problem.scenario.energy);
    let ids = || network.nodes().map(|node| network.id(node));
    let named = |node: Node| {
        let at = network.has_positions().then(|| network.position(node));
        NamedNode {
            id: network.id(node),
            x: at.map(|at| at.x),
            y: at.map(|at| at.y),
            memory: problem.instance.memory(node),
            battery: network.resources(node).battery.unwrap_or(energy.battery),
        }
    };
    // Hops stay whole numbers.
    let to_sink = |node: Node| match network.has_unit_costs() {
        true => json!(tables.to_sink[node]),
        false => json!(tables.cost_to_sink[node]),
    };
    let [from_r, from_s] = tables.from_table.each_ref().map(|hops| Map(ids().zip(hops)));
    let document = Document {
        format: FORMAT,
        seconds: time.as_secs_f64(),
        work_limit,
        settings,
        seed: problem.instance.seed,
        radius: if network.is_unit_disk() { network.radius() } else { 0.0 },
        routing: problem.instance.routing,
        query: query_document(problem),
        energy,
        nodes: List(network.nodes().map(named)),
        links: List(network.all_links().map(|link| link.ends.map(|end| network.id(end)))),
        link_costs: List(network.all_links().map(|link| link.cost)),
        hop_tables: Hops { from_r, from_s, to_sink: Map(ids().zip(network.nodes().map(to_sink))) },
    };
    let mut writer = BufWriter::with_capacity(1 << 16, writer);
    serde_json::to_writer(&mut writer, &document)?;
    writer.write_all(b"\n")?;
    writer.flush()
}

/// The query as an outside planner reads it: its places, its sizes and the coefficients of its cost.
pub fn query_document(problem: &Problem) -> Value {
    let (instance, query) = (&problem.instance, problem.instance.query);
    let id = |&node: &Node| problem.network().id(node);
    let [r, s] = Table::BOTH.map(|table| {
        let shares = instance.source_shares(table).map(|(_, share)| share);
        json!({
            "sources": instance.sources(table).iter().map(id).collect::<Vec<_>>(),
            "source_shares": shares.collect::<Vec<_>>(),
            "weight": query.sizes.of(Message::Tuple(table)).weight,
            "fetched": query.fetched()[table.index()],
            "tuples": query.tuples[table.index()],
            "window": query.windows[table.index()],
        })
    });
    let workloads = instance.workloads().into_iter().map(|workload| {
        json!({
            "stored": workload.stored,
            "held": workload.held,
            "least_size": workload.least_size,
            "per_link": workload.per_link,
            "results": workload.results,
        })
    });
    json!({
        "mode": query.mode,
        "sink": id(&instance.sink),
        "selectivity": query.selectivity,
        "predicate": query.predicate,
        "memory": query.memory,
        "ship": query.sizes.ship(),
        "result_weight": query.sizes.of(Message::Result).weight,
        "fetch": joinbench_cost::fetch(instance, &problem.router),
        "r": r,
        "s": s,
        "workloads": workloads.collect::<Vec<_>>(),
    })
}

/// These two are written as they are walked, so a large network is never held a second time.
struct List<I>(I);
struct Map<I>(I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for List<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}

impl<K: Serialize, V: Serialize, I: Iterator<Item = (K, V)> + Clone> Serialize for Map<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.clone())
    }
}

struct Timed<'a> {
    file: &'a mut File,
    search: &'a Search,
}

impl Write for Timed<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.search.stop().is_due() {
            return Err(io::Error::other("the time limit passed while its input was written"));
        }
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
