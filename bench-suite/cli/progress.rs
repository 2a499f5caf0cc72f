use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::output;

/// Work shorter than this reports nothing when stderr is not a terminal.
const QUIET_PERIOD: Duration = Duration::from_secs(3);

/// Shows the current step on stderr: a spinner on a terminal, and plain lines elsewhere.
pub struct Progress {
    spinner: ProgressBar,
    started: Instant,
}

impl Progress {
    pub fn start() -> Progress {
        let style = ProgressStyle::with_template("{spinner} {elapsed} {wide_msg}");
        let spinner = ProgressBar::new_spinner().with_style(style.expect("the template is valid"));
        spinner.enable_steady_tick(Duration::from_millis(200));
        Progress { spinner, started: Instant::now() }
    }

    pub fn step(&self, message: &str) {
        if !self.spinner.is_hidden() {
            self.spinner.set_message(message.to_owned());
        } else if self.started.elapsed() > QUIET_PERIOD {
            output::notice(message);
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.spinner.finish_and_clear();
    }
}
