//! The model as a file in the CPLEX LP format.

use std::collections::BTreeSet;

use joinbench_model::Placement;
use joinbench_planner::{Problem, Search};

use crate::block::Block;
use crate::costs::{Costs, TOLERANCE, first_incumbent, rank};
use crate::limits::{MAX_LINK_ENDS, TooLarge, check_links, check_memory};
use crate::program::{Program, Relation, Variable, times};
use crate::reduction;
use crate::sizes::sizes;

/// Some readers refuse long lines.
const TERMS_PER_LINE: usize = 4;

/// The file holds every placement that costs up to one of these shares more than the known plan:
/// the first for which it stays small. With none, an optimal plan would leave nothing to solve.
const MARGINS: [f64; 3] = [0.05, 0.01, 0.001];
const SMALL_LINK_ENDS: usize = 5_000;

const HEADER: &str = "\
\\ joinbench placement model, format 1. The optimum is the least cost, in tuple-hops.
\\ In block B, bB_xV is 1 if node V is in the region, and bB_entryRV and bB_entrySV if a table
\\ enters there. bB_toRU_V, bB_toSU_V and bB_supplyU_V are flows from node U to node V.
\\ Where links differ in cost, bB_treeU_V is 1 if the tree has that link. Where memories differ,
\\ bB_wV is bB_xV times the block's least room over the region's room.
";

/// The integer program as the text of an LP file, whose optimum is the least cost of any placement.
///
/// Whatever cannot come near the best of the `known` placements is left out, so a good one makes
/// the file much smaller. Those that are invalid or out of class are ignored.
pub fn lp_file(problem: &Problem, known: &[Placement]) -> Result<String, TooLarge> {
    let (cutoff, blocks) = match first_incumbent(problem, known) {
        Some(incumbent) => blocks_near(problem, &incumbent)?,
        None => (0.0, Vec::new()),
    };
    let (mut program, mut anchors) = (Program::default(), Vec::new());
    let mut text =
        format!("{HEADER}\\ Every placement that costs less than {cutoff} is included.\n");
    for (number, block) in blocks.iter().enumerate() {
        anchors.push(block.formulate(&mut program, &format!("b{number}_"))[0]);
        let (stored, size) = (block.costs.workload.stored.name(), block.costs.size);
        let anchor = block.patch.nodes[0];
        text += &format!("\\ block {number}: stores {stored}, {size} nodes, anchor {anchor}");
        text.extend(block.costs.rooms.map(|[least, most]| format!(", room {least} to {most}")));
        text += "\n";
    }
    program.require(times(1.0, &anchors), Relation::Equal, 1.0);
    for &node in blocks.iter().flat_map(|block| &block.patch.nodes).collect::<BTreeSet<_>>() {
        text += &format!("\\ node {node} has the id {:?}\n", problem.network().id(node));
    }
    Ok(text + &body(&program))
}

/// A cutoff, and blocks that hold the incumbent and every placement below that cutoff.
fn blocks_near<'a>(
    problem: &'a Problem,
    incumbent: &Placement,
) -> Result<(f64, Vec<Block<'a>>), TooLarge> {
    let cost = problem.cost(incumbent);
    for cutoff in MARGINS.map(|margin| cost * (1.0 + margin)) {
        match blocks_below(problem, cutoff, SMALL_LINK_ENDS) {
            Ok(blocks) if cutoff > cost => return Ok((cutoff, blocks)),
            _ => {}
        }
    }
    let cutoff = cost * (1.0 - TOLERANCE);
    let mut blocks = blocks_below(problem, cutoff, MAX_LINK_ENDS)?;
    let region = incumbent.region().iter().copied();
    let anchor = region.clone().min_by_key(|&node| rank(problem, node)).unwrap_or_default();
    blocks.push(Block::on(Costs::of(problem, incumbent), anchor, region));
    Ok((cutoff, blocks))
}

fn blocks_below(problem: &Problem, cutoff: f64, limit: usize) -> Result<Vec<Block<'_>>, TooLarge> {
    let (mut blocks, mut link_ends, search) = (Vec::new(), 0, Search::unlimited());
    for (costs, _) in sizes(problem, cutoff) {
        check_memory(problem, costs.size)?;
        for (anchor, _) in reduction::anchors(costs, cutoff, &search).unwrap_or_default() {
            let members = reduction::members(costs, anchor, cutoff, &search).unwrap_or_default();
            if !members.is_empty() {
                let block = Block::on(costs, anchor, members.iter().map(|&(node, _)| node));
                link_ends += block.patch.link_ends();
                check_links(link_ends, limit)?;
                blocks.push(block);
            }
        }
    }
    Ok(blocks)
}

fn body(program: &Program) -> String {
    let sum = |terms: &[(Variable, f64)]| {
        let term = |&(each, factor): &(Variable, f64)| {
            format!(" {factor:+} {}", program.columns[each].name)
        };
        let lines = terms.chunks(TERMS_PER_LINE).map(|line| line.iter().map(term).collect());
        lines.collect::<Vec<String>>().join("\n")
    };
    let columns = program.columns.iter().enumerate();
    // The first column is always listed, as an empty objective is not valid.
    let priced = columns.filter(|(each, column)| *each == 0 || column.cost != 0.0);
    let objective: Vec<_> = priced.map(|(each, column)| (each, column.cost)).collect();
    let mut text = format!("Minimize\n cost:{}\nSubject To\n", sum(&objective));
    for (number, row) in program.rows.iter().enumerate() {
        let relation = match row.relation {
            Relation::Equal => "=",
            Relation::AtMost => "<=",
        };
        text += &format!(" c{number}:{} {relation} {}\n", sum(&row.terms), row.right);
    }
    text += "Binary\n";
    for column in program.columns.iter().filter(|column| column.is_binary) {
        text += &format!(" {}\n", column.name);
    }
    text + "End\n"
}
