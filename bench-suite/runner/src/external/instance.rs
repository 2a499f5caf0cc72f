//! The instance as an outside planner reads it. Nodes are named by id throughout, as in a plan.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};

use joinbench_model::{Node, Routing, Table};
use joinbench_planner::Problem;
use joinbench_records::FORMAT;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::Deadline;

#[derive(Serialize)]
struct Document<Nodes, Links, FromTable, ToSink> {
    format: u32,
    seconds: f64,
    seed: u64,
    radius: f64,
    routing: Routing,
    query: Value,
    nodes: Nodes,
    links: Links,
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
    x: f64,
    y: f64,
}

/// Writes the instance to a nameless file, which a command may read at its own pace or not at all.
pub(super) fn write(problem: &Problem, deadline: Deadline) -> io::Result<File> {
    let (network, tables) = (problem.network(), problem.hop_tables());
    let ids = || network.nodes().map(|node| network.id(node));
    let named = |(id, at): (_, &joinbench_geometry::Point)| NamedNode { id, x: at.x, y: at.y };
    let links_of = |node: Node| {
        let later = network.neighbours(node).filter(move |&other| other > node);
        later.map(move |other| [network.id(node), network.id(other)])
    };
    let [from_r, from_s] = tables.from_table.each_ref().map(|hops| Map(ids().zip(hops)));
    let document = Document {
        format: FORMAT,
        seconds: deadline.remaining().as_secs_f64(),
        seed: problem.instance.seed,
        radius: network.radius(),
        routing: problem.instance.routing,
        query: query(problem),
        nodes: List(ids().zip(network.positions()).map(named)),
        links: List(network.nodes().flat_map(links_of)),
        hop_tables: Hops { from_r, from_s, to_sink: Map(ids().zip(&tables.to_sink)) },
    };
    let mut file = tempfile::tempfile()?;
    let mut writer = BufWriter::with_capacity(1 << 16, Timed { file: &mut file, deadline });
    serde_json::to_writer(&mut writer, &document)?;
    writer.write_all(b"\n")?;
    writer.into_inner().map_err(io::IntoInnerError::into_error)?;
    file.rewind()?;
    Ok(file)
}

fn query(problem: &Problem) -> Value {
    let (instance, query) = (&problem.instance, problem.instance.query);
    let id = |&node: &Node| problem.network().id(node);
    let [r, s] = Table::BOTH.map(|table| {
        json!({
            "sources": instance.sources(table).iter().map(id).collect::<Vec<_>>(),
            "tuples": query.tuples[table.index()],
            "window": query.windows[table.index()],
        })
    });
    let workloads = instance.workloads().into_iter().map(|workload| {
        json!({
            "stored": workload.stored,
            "least_size": workload.least_size,
            "per_link": workload.per_link,
            "results": workload.results,
        })
    });
    json!({
        "mode": query.mode,
        "sink": id(&instance.sink),
        "selectivity": query.selectivity,
        "memory": query.memory,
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
    deadline: Deadline,
}

impl Write for Timed<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.deadline.remaining().is_zero() {
            return Err(io::Error::other("the time limit passed while its input was written"));
        }
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
