//! `score --stream`: the evaluator for a program in any language.

use std::io::{self, BufRead, Read};

use anyhow::{Context, ensure};
use joinbench_formats::PlanFile;
use joinbench_model::limits::MAX_PLAN_BYTES;
use joinbench_records::FORMAT;
use joinbench_runner::{Evaluator, Loaded};
use serde_json::json;

use crate::cli::output;

/// Prints one line of JSON for each line of standard input that is not blank, until the input ends
/// or nothing reads the answers.
pub fn answer_each_line(loaded: &Loaded) -> anyhow::Result<()> {
    let (evaluator, mut input) = (Evaluator::new(&loaded.problem), io::stdin().lock());
    loop {
        let (mut line, mut limited) = (Vec::new(), input.by_ref().take(MAX_PLAN_BYTES + 1));
        if limited.read_until(b'\n', &mut line).context("standard input cannot be read")? == 0 {
            return Ok(());
        }
        ensure!(limited.limit() > 0, "a line is over the limit of {} MiB", MAX_PLAN_BYTES >> 20);
        let text = String::from_utf8_lossy(&line);
        let text = text.trim_start_matches('\u{feff}').trim();
        if text.is_empty() {
            continue;
        }
        let answer = match PlanFile::parse(text).and_then(|plan| evaluator.terms_of_keys(&plan)) {
            Ok(terms) => json!({ "format": FORMAT, "cost": terms.total(), "terms": terms }),
            Err(mut error) => {
                error.line = None;
                json!({ "format": FORMAT, "cost": null, "reason": error.to_string() })
            }
        };
        if !output::print_if_read(answer)? {
            return Ok(());
        }
    }
}
