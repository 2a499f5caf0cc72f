use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::thread::JoinHandle;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::cli::output;

/// The time between lines when stderr is not a terminal. Shorter work reports nothing.
const LINE_INTERVAL: Duration = Duration::from_secs(3);

/// Shows the current step on stderr: a spinner on a terminal, and a line now and then elsewhere.
pub struct Progress {
    spinner: ProgressBar,
    /// Dropping the sender ends the thread that prints the lines.
    printer: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Progress {
    pub fn start() -> Progress {
        let style = ProgressStyle::with_template("{spinner} {elapsed} {wide_msg}");
        let spinner = ProgressBar::new_spinner().with_style(style.expect("the template is valid"));
        spinner.enable_steady_tick(Duration::from_millis(200));
        let printer = spinner.is_hidden().then(|| {
            let ((sender, ended), spinner) = (channel(), spinner.clone());
            let print_lines = move || {
                // Hours of work should not fill a log.
                while ended.recv_timeout(LINE_INTERVAL.max(spinner.elapsed() / 10))
                    == Err(RecvTimeoutError::Timeout)
                {
                    output::notice(format_args!(
                        "{} s: {}",
                        spinner.elapsed().as_secs(),
                        spinner.message()
                    ));
                }
            };
            (sender, std::thread::spawn(print_lines))
        });
        Progress { spinner, printer }
    }

    pub fn step(&self, message: &str) {
        self.spinner.set_message(message.to_owned());
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.spinner.finish_and_clear();
        if let Some((sender, thread)) = self.printer.take() {
            drop(sender);
            let _ = thread.join();
        }
    }
}
