//! What a command prints: one JSON plan after another.

use std::io::{BufRead, BufReader, Read};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread;

use joinbench_formats::{FormatError, PlanFile};
use joinbench_model::limits::MAX_PLAN_BYTES;
use serde_json::value::RawValue;

#[derive(Debug, PartialEq)]
pub(super) enum Reply {
    /// A plan, and the evaluations that the command says it has made so far.
    Plan(Box<PlanFile>, u64),
    /// JSON that is no plan.
    Invalid(FormatError),
    CutOff,
    Nonsense(String),
}

/// Reads on a thread of its own, which ends with the output or with the receiver.
pub(super) fn listen(output: impl Read + Send + 'static) -> Receiver<Reply> {
    let (sender, receiver) = sync_channel(16);
    thread::spawn(move || relay(output, &sender));
    receiver
}

fn relay(output: impl Read, sender: &SyncSender<Reply>) -> Option<()> {
    let mut output = BufReader::new(output.take(MAX_PLAN_BYTES));
    let start: String = String::from_utf8_lossy(output.fill_buf().ok()?).chars().take(40).collect();
    let mut fault = None;
    for document in serde_json::Deserializer::from_reader(&mut output).into_iter::<Box<RawValue>>()
    {
        let reply = match document.map(|document| parse(document.get())) {
            Ok(reply) => reply.unwrap_or_else(Reply::Invalid),
            Err(error) => {
                fault = Some(error);
                break;
            }
        };
        sender.send(reply).ok()?;
    }
    let last = match fault {
        _ if output.get_ref().limit() == 0 => {
            Reply::Nonsense(format!("it printed over {} MiB, the limit", MAX_PLAN_BYTES >> 20))
        }
        Some(error) if error.is_eof() => Reply::CutOff,
        Some(error) => Reply::Nonsense(format!(
            "its output, which starts {start:?}, is not JSON ({error}); print only plans on stdout"
        )),
        None => return None,
    };
    sender.send(last).ok()
}

fn parse(text: &str) -> Result<Reply, FormatError> {
    /// NumPy turns 300 into 300.0.
    #[derive(serde::Deserialize)]
    struct Counted {
        evaluations: Option<f64>,
    }
    let file = PlanFile::parse(text)?;
    match serde_json::from_str(text).map(|counted: Counted| counted.evaluations.unwrap_or(0.0)) {
        Ok(count) if count >= 0.0 && count.fract() == 0.0 => {
            Ok(Reply::Plan(Box::new(file), count as u64))
        }
        _ => Err(FormatError::new("give a whole number, zero or more").at_key("evaluations")),
    }
}
