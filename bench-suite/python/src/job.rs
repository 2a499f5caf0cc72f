//! Long work on threads of its own, while the calling thread stays free for Python.
//!
//! The calling thread waits without the GIL, looks for Ctrl-C, shows progress and runs each planner
//! that is a Python function. No other thread ever touches Python. So a job can be left behind when
//! it is slow to stop, even as the interpreter exits.
//!
//! Each job has a new pool of threads. Rayon's global pool is never used, since its threads would
//! be missing after a `fork`.

use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::Duration;

use joinbench::model::Stop;
use pyo3::prelude::*;
use rayon::ThreadPoolBuilder;

use crate::error::{Error, guarded};
use crate::function::Call;

/// How often the calling thread looks for a signal.
pub const POLL: Duration = Duration::from_millis(25);
/// How long an interrupted job gets to stop before it is left to finish on its own.
const GRACE: Duration = Duration::from_millis(300);

/// What a job asks of the calling thread.
pub enum Event {
    /// The job has begun this step.
    Step(String),
    /// The job has this many runs to do.
    Expect(usize),
    /// The job has finished one run.
    Advance,
    Call(Box<Call>),
    End,
}

/// A job's line to the calling thread.
#[derive(Clone)]
pub struct Caller {
    events: Sender<Event>,
    /// It is cancelled once the caller has given up on the job.
    pub stop: Stop,
}

impl Caller {
    /// An event that comes after an interruption is dropped.
    pub fn send(&self, event: Event) {
        self.events.send(event).unwrap_or_default();
    }
}

/// Runs a job that has nothing to tell.
pub fn run<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce(&Caller) -> Result<T, Error> + Send + 'static,
) -> PyResult<T> {
    run_for(py.None().bind(py), 0, work)
}

/// Runs a job on this many threads, or on all for 0. `listener` is a `joinbench._native.Listener`.
pub fn run_for<T: Send + 'static>(
    listener: &Bound<'_, PyAny>,
    threads: usize,
    work: impl FnOnce(&Caller) -> Result<T, Error> + Send + 'static,
) -> PyResult<T> {
    let ((sender, mut events), (answer, mut answers)) = (channel(), channel());
    let (py, stop) = (listener.py(), Stop::default());
    let caller = Caller { events: sender, stop: stop.clone() };
    std::thread::Builder::new().spawn(move || {
        let pool = ThreadPoolBuilder::new().num_threads(threads).build().map_err(Error::runtime);
        let result = pool.and_then(|pool| guarded(|| pool.install(|| work(&caller))));
        answer.send(result).unwrap_or_default();
        caller.send(Event::End);
    })?;
    if let Err(interruption) = serve(listener, &mut events, &stop) {
        stop.cancel();
        drop(events);
        drop(wait(py, &mut answers, GRACE));
        return Err(interruption);
    }
    Ok(answers.try_recv().map_err(Error::runtime)??)
}

fn serve(listener: &Bound<'_, PyAny>, events: &mut Receiver<Event>, stop: &Stop) -> PyResult<()> {
    loop {
        let event = wait(listener.py(), events, POLL);
        listener.py().check_signals()?;
        match event {
            Ok(Event::Step(step)) => drop(listener.call_method1("step", (step,))?),
            Ok(Event::Expect(runs)) => drop(listener.call_method1("expect", (runs,))?),
            Ok(Event::Advance) => drop(listener.call_method0("advance")?),
            Ok(Event::Call(call)) => call.answer(listener, stop)?,
            Ok(Event::End) | Err(RecvTimeoutError::Disconnected) => return Ok(()),
            Err(RecvTimeoutError::Timeout) => {}
        }
    }
}

/// Waits for a message without the GIL.
pub fn wait<T: Send>(
    py: Python<'_>,
    messages: &mut Receiver<T>,
    limit: Duration,
) -> Result<T, RecvTimeoutError> {
    py.detach(move || messages.recv_timeout(limit))
}
