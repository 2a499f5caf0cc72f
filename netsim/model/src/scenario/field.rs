use serde::{Deserialize, Serialize};

use super::{require_length, require_share};
use crate::InputError;

/// Holes, clusters, or corridors in one direction.
const MAX_FEATURES: usize = 100_000;

/// A regular arrangement of nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Lattice {
    /// Each node has four nearest neighbours.
    Square,
    /// Each node has six nearest neighbours.
    Hexagonal,
}

/// How generated nodes are spread over the area. With no keys, they are spread uniformly.
///
/// Clusters, corridors and a lattice exclude each other. Holes can be cut in any of them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct FieldSpec {
    /// The number of empty disks that are cut out at random places.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub holes: Option<usize>,
    /// A tenth of the area's shorter side by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hole_radius: Option<f64>,
    /// Bell-shaped crowds, at random places.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clusters: Option<usize>,
    /// A cluster's standard deviation along each axis.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cluster_spread: Option<f64>,
    /// The share of nodes that belong to no cluster.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub background: Option<f64>,
    /// Evenly spaced strips, this many in each direction.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub corridors: Option<usize>,
    /// The width of a strip. By default the strips take at most half of a side.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub corridor_width: Option<f64>,
    /// Places the nodes regularly instead of at random.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lattice: Option<Lattice>,
    /// The most that a lattice node moves along each axis, as a share of the spacing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub jitter: Option<f64>,
}

impl FieldSpec {
    pub(crate) fn validate(&self) -> Result<(), InputError> {
        let key = |name: &str| format!("network.field.{name}");
        for (name, count) in
            [("holes", self.holes), ("clusters", self.clusters), ("corridors", self.corridors)]
        {
            if let Some(count) = count.filter(|&count| count > MAX_FEATURES) {
                return Err(InputError::new(
                    key(name),
                    format!("{count} is not usable; give 0 to {MAX_FEATURES}"),
                ));
            }
        }
        type Check = fn(&str, f64) -> Result<(), InputError>;
        let details: [(&str, Option<f64>, Check, &str, bool); 5] = [
            ("hole_radius", self.hole_radius, require_length, "holes", self.holes.is_some()),
            (
                "cluster_spread",
                self.cluster_spread,
                require_length,
                "clusters",
                self.clusters.is_some(),
            ),
            ("background", self.background, require_share, "clusters", self.clusters.is_some()),
            (
                "corridor_width",
                self.corridor_width,
                require_length,
                "corridors",
                self.corridors.is_some(),
            ),
            ("jitter", self.jitter, require_share, "lattice", self.lattice.is_some()),
        ];
        for (name, value, check, owner, has_owner) in details {
            let Some(value) = value else { continue };
            if !has_owner {
                let advice =
                    format!("this has no effect alone; give {} too, or remove it", key(owner));
                return Err(InputError::new(key(name), advice));
            }
            check(&key(name), value)?;
        }
        let layouts = [self.clusters > Some(0), self.corridors > Some(0), self.lattice.is_some()];
        if layouts.into_iter().filter(|&is_given| is_given).count() > 1 {
            return Err(InputError::new(
                "network.field",
                "give only one of clusters, corridors and lattice",
            ));
        }
        Ok(())
    }
}
