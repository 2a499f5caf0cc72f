use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, ensure};
use joinbench_formats::{starter_scenario, write_atomically};
use joinbench_records::FORMAT;

use super::inspect::{Read, Source};
use crate::output;

/// Write a commented scenario, fitted to a position file, that runs as it is
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  joinbench init motes.txt && joinbench compare scenario.toml")]
pub struct Args {
    #[command(flatten)]
    source: Source,
    /// The scenario file to write, or - for standard output
    #[arg(long, short, value_name = "FILE", default_value = "scenario.toml")]
    out: PathBuf,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
    /// Say what was written as one JSON document
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let Read { loaded, columns, radius } = args.source.read()?;
    let positions = &args.source.positions;
    ensure!(positions.is_file(), "{} is not a file that a scenario can name", positions.display());
    let destination = (args.out != Path::new("-")).then_some(&args.out);
    let mut file = with_real_folder(positions)?;
    if let Some(destination) = destination {
        check_free(destination, positions, args.force)?;
        fs::create_dir_all(folder_of(destination))
            .with_context(|| format!("cannot make the folder of {}", destination.display()))?;
        file = relative_to(&folder_of(destination).canonicalize()?, &file);
    }
    let file = file.to_str().context("a scenario can only name a file whose path is UTF-8")?;
    let text = starter_scenario(loaded, file, columns.as_deref(), radius)?;
    destination.map_or(Ok(()), |destination| write_atomically(destination, text.as_bytes()))?;

    let written = destination.map(|path| path.to_string_lossy());
    match written {
        _ if args.json => output::print_json(
            &serde_json::json!({ "format": FORMAT, "file": written, "text": text }),
        ),
        Some(path) => output::print(format_args!(
            "Wrote {path}. Next:\n  joinbench compare {}",
            for_shell(&path)
        )),
        None => output::print(text.trim_end()),
    }
}

fn check_free(destination: &Path, positions: &Path, force: bool) -> anyhow::Result<()> {
    let name = destination.display();
    let Ok(existing) = fs::metadata(destination) else { return Ok(()) };
    ensure!(!existing.is_dir(), "{name} is a folder; give --out the name of a file");
    let is_input = destination.canonicalize().ok() == positions.canonicalize().ok();
    ensure!(!is_input, "{name} is the position file; give --out another name");
    ensure!(
        force || existing.len() == 0,
        "{name} exists; give --out another name, or --force to replace it"
    );
    Ok(())
}

fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// `..` leads out of the folder that a link points to, so paths are compared without links.
fn with_real_folder(file: &Path) -> anyhow::Result<PathBuf> {
    Ok(folder_of(file).canonicalize()?.join(file.file_name().unwrap_or_default()))
}

/// Two files that share only the root will not be moved together, so that path stays absolute.
fn relative_to(folder: &Path, file: &Path) -> PathBuf {
    let shared = folder.components().zip(file.components()).take_while(|(a, b)| a == b);
    let shared: Vec<Component> = shared.map(|(part, _)| part).collect();
    if !shared.iter().any(|part| matches!(part, Component::Normal(_))) {
        return file.to_owned();
    }
    let ups = folder.components().skip(shared.len()).map(|_| Component::ParentDir);
    ups.chain(file.components().skip(shared.len())).collect()
}

fn for_shell(word: &str) -> String {
    let is_plain = word.chars().all(|next| next.is_alphanumeric() || "/._-".contains(next));
    if is_plain { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}
