//! A user's own network, as `inspect` and `init` take it.

use std::path::PathBuf;

use anyhow::{Context, bail};
use joinbench_formats::{
    LoadedDeployment, parse_override, read_network, read_positions_or_links, read_scenario,
    unknown_name,
};
use joinbench_model::scenario::NetworkSpec;

use crate::cli::output;
use crate::cli::progress::Progress;

const KEYS: [&str; 7] = [
    "network.columns",
    "network.radius",
    "network.file",
    "network.links",
    "network.link_columns",
    "network.symmetric",
    "network.max_etx",
];

#[derive(Debug, clap::Args)]
pub struct Source {
    /// Positions (a table, Cooja .csc, ns-2, GeoJSON) or links (a table, a matrix, networkx, NetJSON, K7, Cooja .csc)
    #[arg(required_unless_present = "links")]
    file: Option<PathBuf>,
    /// Measured links between the nodes of FILE, or alone
    #[arg(long, value_name = "LINKS")]
    links: Option<PathBuf>,
    /// Set network.columns (as in id,x,y), network.link_columns (as in src,dst,pdr), network.symmetric or network.max_etx
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// The radio range, in the file's unit, or in metres for latitude and longitude
    #[arg(long, allow_negative_numbers = true)]
    radius: Option<String>,
}

impl Source {
    /// Reads the files and prints their notices. The radius is 0 unless one was given.
    pub fn read(&self) -> anyhow::Result<(LoadedDeployment, NetworkSpec)> {
        let mut settings = self.set.clone();
        settings.extend(self.radius.iter().map(|radius| format!("network.radius={radius}")));
        let keys = settings.iter().map(|setting| Ok(parse_override(setting)?.0));
        let keys = keys.collect::<anyhow::Result<Vec<String>>>()?;
        if let Some(key) = keys.iter().find(|key| !KEYS.contains(&key.as_str())) {
            bail!("--set: for a file of positions or links, {}", unknown_name("key", key, &KEYS));
        }
        let has = |name: &str| keys.iter().any(|key| key.strip_prefix("network.") == Some(name));
        let links_named = self.links.is_some() || has("links");
        if self.links.is_some() && has("links") || self.file.is_some() && links_named && has("file")
        {
            bail!("a file is named twice; give one of positions and one of links");
        }
        let file_has_links =
            !links_named && ["file", "link_columns", "symmetric", "max_etx"].into_iter().any(has);
        let (file, links) = match file_has_links {
            true => (None, self.file.clone()),
            false => (self.file.clone(), self.links.clone()),
        };
        // The values are checked as a scenario's are. A path need not be text, so it comes later.
        let stand_ins =
            [file.as_ref().map(|_| "network.file=-"), links.as_ref().map(|_| "network.links=-")];
        let settings: Vec<String> =
            stand_ins.into_iter().flatten().map(String::from).chain(settings).collect();
        let mut scenario = read_scenario(None, &settings)?;
        let network = &mut scenario.network;
        (network.file, network.links) =
            (file.or(network.file.take()), links.or(network.links.take()));
        if !has("radius") {
            network.radius = 0.0;
        }

        let progress = Progress::start();
        progress.step("reading the network");
        let mut loaded = if keys.is_empty() && !links_named {
            let loaded = read_positions_or_links(network.file.as_ref().context("give a file")?)?;
            if loaded.link_layout.is_some() {
                network.links = network.file.take();
            }
            loaded
        } else {
            read_network(network)?
        };
        drop(progress);
        loaded.notices.extend(loaded.link_layout.as_ref().and_then(|links| links.warning()));
        loaded.notices.iter().for_each(|notice| output::notice(format_args!("note: {notice}")));
        Ok((loaded, scenario.network))
    }
}
