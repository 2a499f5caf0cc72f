//! A shell command in a process group of its own, which does not outlive us.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::thread;
use std::time::Duration;

/// Leads the group, and kills it when its input closes. That happens when we ask, and also when we
/// die, even by a signal that cannot be caught.
///
/// A child that left the group, as `timeout` does, still has the mark that `Process::start` put in
/// its environment. Where there is a /proc, it is found by that.
const WARDEN: &str = r#"trap '' HUP INT TERM TSTP TTIN TTOU; read -r line
for pass in 1 2 3; do
    marked=$(grep -lsxzF "JOINBENCH_WARDEN=$$" /proc/[0-9]*/environ) || [ -n "$marked" ] || break
    for file in $marked; do file=${file#/proc/}; kill -s KILL "${file%/*}"; done
done
kill -s KILL 0"#;

pub(super) struct Process {
    warden: Child,
    command: Child,
    stderr_tail: Receiver<Vec<u8>>,
}

impl Process {
    pub fn start(script: &str, folder: &Path, input: File) -> io::Result<(Process, ChildStdout)> {
        let mut warden = shell(WARDEN, 0)?
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        let mut command = shell(script, warden.id())?;
        command.env("JOINBENCH_WARDEN", warden.id().to_string());
        command.current_dir(folder).stdin(input).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut command = command.spawn().inspect_err(|_| drop(warden.wait()))?;
        let stdout = command.stdout.take().expect("stdout was piped");
        let stderr = command.stderr.take().expect("stderr was piped");
        let (sender, stderr_tail) = channel();
        thread::spawn(move || sender.send(tail_of(stderr)));
        Ok((Process { warden, command, stderr_tail }, stdout))
    }

    /// The command's exit status, or `None` while it runs.
    pub fn status(&mut self) -> io::Result<Option<ExitStatus>> {
        self.command.try_wait()
    }

    /// Kills the command and everything that it started. Each may have ended already.
    pub fn stop(&mut self) {
        // Waiting closes the warden's input first.
        let _ = self.warden.wait();
        let _ = self.command.kill();
        let _ = self.command.wait();
    }

    /// Stops the command, and gives the end of its stderr without control characters but line ends.
    pub fn into_stderr(mut self, patience: Duration) -> Option<String> {
        self.stop();
        let tail = self.stderr_tail.recv_timeout(patience).ok()?;
        let text = String::from_utf8_lossy(&tail).replace('\r', "\n").replace('\t', " ");
        let lines = text.lines().filter(|line| !line.trim().is_empty());
        let lines: Vec<String> = lines.map(|line| line.replace(char::is_control, "")).collect();
        (!lines.is_empty()).then(|| lines.join("\n"))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.stop();
    }
}

/// A shell that runs `script` in this process group, or in a new one if `group` is 0.
#[cfg(unix)]
fn shell(script: &str, group: u32) -> io::Result<Command> {
    use std::os::unix::process::CommandExt;
    let mut command = Command::new("/bin/sh");
    command.args(["-c", script]).process_group(group as i32);
    Ok(command)
}

#[cfg(not(unix))]
fn shell(_script: &str, _group: u32) -> io::Result<Command> {
    Err(io::Error::other("outside planners need a Unix system"))
}

/// Reads to the end, so that the writer never blocks, and keeps only the last of it.
fn tail_of(mut stream: impl Read) -> Vec<u8> {
    const KEPT: usize = 4096;
    let (mut tail, mut block) = (Vec::new(), [0; KEPT]);
    while let Ok(length @ 1..) = stream.read(&mut block) {
        tail.extend(&block[..length]);
        tail.drain(..tail.len().saturating_sub(KEPT));
    }
    tail
}
