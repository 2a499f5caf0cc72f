//! Readers and writers of scenarios, positions, links, readings and plans.
//!
//! A reader gives the same result for a file as people save it as for a clean one, or else a
//! [`FormatError`] that names the file, the line or key, and the cause.

#![deny(missing_docs)]

mod built_in;
mod cooja;
mod deployment;
mod deprecated;
mod error;
mod files;
mod ids;
mod links;
mod loaded;
mod plan;
mod positions;
mod projection;
mod record;
mod refusal;
mod region;
mod resources;
mod scenario;
mod settings;
mod starter;
mod suggest;
mod table;
mod tally;
mod text;

pub mod readings;

pub use built_in::{built_in_name, path_from, suite_name, suite_names};
pub use deployment::{adopt_deployment, read_deployment, read_network, read_positions_or_links};
#[allow(deprecated)]
pub use deprecated::{csv_cell, name_turn};
pub use error::FormatError;
pub use files::{read_text, write_atomically, write_together};
pub use links::{LinkQuality, links_from_text, measured_network, read_links};
pub use loaded::{ColumnUse, LinkLayout, LoadedDeployment, PositionLayout};
pub use plan::{NodeIds, PlanFile, PlanResolver, name_shift, parse_plans, read_plan, read_plans};
pub use positions::read_positions;
pub use projection::{LatLon, Projection};
pub use record::{parse_record, read_record, write_record};
pub use region::{plan_geojson, region_geojson};
pub use scenario::{
    read_scenario, scenario_from_table, scenario_table, set_scenario_key, with_overrides,
};
pub use settings::{
    from_table, locate_key, names_a_file, parse_override, read_table, set_key, unquoted,
};
pub use starter::{starter_for_links, starter_scenario};
pub use suggest::{nearest_name, unknown_name};
