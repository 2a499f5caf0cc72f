//! Whole commands, through the binary. CPU time and memory need Linux's `/proc`.

use std::fmt;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use joinbench_tracking::Workload;

/// The clock ticks in a second, as `/proc` counts them.
const TICKS: f64 = 100.0;

pub fn singles() {
    let folder = tempfile::tempdir().expect("there is room");
    for workload in Workload::singles(folder.path()).expect("the readings can be written") {
        println!("  {}: {}", workload.name, Usage::of(&workload.arguments()));
    }
}

pub fn cliffs() {
    for pair in Workload::cliffs() {
        let [ordinary, hard] = pair.each_ref().map(|workload| {
            let mut runs = [(); 3].map(|()| Usage::of(&workload.arguments()));
            runs.sort_by(|a, b| a.cpu_seconds.total_cmp(&b.cpu_seconds));
            runs[1]
        });
        println!("  {}: {ordinary}\n  {}: {hard}", pair[0].name, pair[1].name);
        println!("    {:.1}x the CPU time", hard.cpu_seconds / ordinary.cpu_seconds);
    }
}

pub fn million_nodes() {
    let million = "compare --planners heuristic,graph-dp --set network.nodes=1000000 --set network.area=[100,100] \
                   --set network.radius=0.18 --set network.routing=shortest";
    let spread_out = format!("{million} --set query.s.center=[95,0] --set query.sink=[50,95]");
    for (name, line) in [("the paper's triangle", million), ("ten times as large", &spread_out)] {
        let arguments: Vec<String> = line.split_whitespace().map(str::to_owned).collect();
        println!("  {name}: {}", Usage::of(&arguments));
    }
}

#[derive(Clone, Copy)]
struct Usage {
    seconds: f64,
    cpu_seconds: f64,
    peak_megabytes: f64,
}

impl Usage {
    fn of(arguments: &[String]) -> Usage {
        let (started, cpu_before) = (Instant::now(), children_cpu_seconds());
        let mut command = Command::new(env!("CARGO_BIN_EXE_joinbench"));
        command.args(arguments).stdout(Stdio::null()).stderr(Stdio::null());
        let mut child = command.spawn().expect("the binary starts");
        let mut peak = None;
        while child.try_wait().expect("the binary can be awaited").is_none() {
            peak = peak_megabytes(child.id()).or(peak);
            std::thread::sleep(Duration::from_millis(5));
        }
        assert!(child.wait().is_ok_and(|status| status.success()), "{arguments:?} failed");
        let cpu = children_cpu_seconds().zip(cpu_before).map(|(after, before)| after - before);
        Usage {
            seconds: started.elapsed().as_secs_f64(),
            cpu_seconds: cpu.unwrap_or(f64::NAN),
            peak_megabytes: peak.unwrap_or(f64::NAN),
        }
    }
}

impl fmt::Display for Usage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Usage { seconds, cpu_seconds, peak_megabytes } = self;
        write!(formatter, "{seconds:.2} s, {cpu_seconds:.2} CPU-s, {peak_megabytes:.0} MB")
    }
}

fn peak_megabytes(process: u32) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let size = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(size.trim().strip_suffix(" kB")?.parse::<f64>().ok()? * 1024e-6)
}

/// Of those that have ended: `cutime` and `cstime`, the 14th and 15th fields after the name.
fn children_cpu_seconds() -> Option<f64> {
    let stat = std::fs::read_to_string("/proc/self/stat").ok()?;
    let fields = stat.rsplit_once(')')?.1.split_whitespace().skip(13).take(2);
    fields.map(|ticks| Some(ticks.parse::<f64>().ok()? / TICKS)).sum()
}
