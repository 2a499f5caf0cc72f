use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, ensure};
use joinbench_formats::{starter_for_links, starter_scenario, write_atomically};
use joinbench_records::FORMAT;

use super::source::Source;
use crate::cli::output;

/// Write a commented scenario, fitted to a file of positions or links, that runs as it is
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
    let (loaded, mut network) = args.source.read()?;
    let destination = (args.out != Path::new("-")).then_some(args.out.as_path());
    for (file, kind) in [(&mut network.file, "position"), (&mut network.links, "link")] {
        if let Some(file) = file {
            destination.map_or(Ok(()), |destination| check_free(destination, file, kind))?;
            *file = path_in_scenario(file, destination)?;
        }
    }
    if let Some(destination) = destination {
        let (name, is_empty) =
            (destination.display(), fs::metadata(destination).map_or(true, |file| file.len() == 0));
        ensure!(
            args.force || is_empty,
            "{name} exists; give --out another name, or --force to replace it"
        );
    }
    let text = match (&network.links, &network.file) {
        (None, Some(file)) => {
            let radius = (network.radius > 0.0).then_some(network.radius);
            starter_scenario(loaded, &file.to_string_lossy(), network.columns.as_deref(), radius)?
        }
        _ => starter_for_links(loaded, &network)?,
    };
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

fn check_free(destination: &Path, input: &Path, kind: &str) -> anyhow::Result<()> {
    let name = destination.display();
    ensure!(!destination.is_dir(), "{name} is a folder; give --out the name of a file");
    let is_input =
        destination.canonicalize().is_ok_and(|path| Some(path) == input.canonicalize().ok());
    ensure!(!is_input, "{name} is the {kind} file; give --out another name");
    Ok(())
}

/// How a scenario saved at `destination`, or printed, names an input.
fn path_in_scenario(input: &Path, destination: Option<&Path>) -> anyhow::Result<PathBuf> {
    ensure!(input.is_file(), "{} is not a file that a scenario can name", input.display());
    let mut file = with_real_folder(input)?;
    if let Some(destination) = destination {
        fs::create_dir_all(folder_of(destination))
            .with_context(|| format!("cannot make the folder of {}", destination.display()))?;
        file = relative_to(&folder_of(destination).canonicalize()?, &file);
    }
    ensure!(file.to_str().is_some(), "a scenario can only name a file whose path is UTF-8");
    Ok(file)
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
