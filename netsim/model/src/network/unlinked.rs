//! What to tell the user whose network has no usable link.

use crate::{InputError, Network, Scenario};

/// Names the key at fault and its remedy. `cheapest` is the least cost of a measured link.
pub(super) fn refusal(network: &Network, scenario: &Scenario, cheapest: Option<f64>) -> InputError {
    let max_etx = scenario.network.max_etx();
    let (key, advice) = if network.is_unit_disk {
        let radius = network.deployment.connecting_radius();
        ("radius", format!("no two nodes are this close; a radius of {radius} connects them all"))
    } else if let Some(cheapest) = cheapest {
        let advice = format!(
            "no link costs {max_etx} or less, and the cheapest costs {cheapest}. Check the \
                 unit: RPL stores an ETX times 128, which must be divided first. If the costs are \
                 right, raise network.max_etx"
        );
        ("max_etx", advice)
    } else if scenario.network.shadowing.is_some() {
        let advice = "no two radios hear each other; raise the power, or bring the nodes \
                          closer with network.area or energy.metres_per_unit";
        ("shadowing", advice.to_owned())
    } else {
        ("links", "there is no link; give at least one".to_owned())
    };
    InputError::new(format!("network.{key}"), advice)
}

#[cfg(test)]
mod tests {
    use joinbench_geometry::Point;

    use super::*;
    use crate::{Deployment, Link};

    #[test]
    fn a_cost_of_nan_and_a_network_with_no_usable_link_are_refused() {
        let refusal = |etx| {
            let mut deployment = Deployment::unplaced(["a", "b"].map(String::from).to_vec());
            deployment.links = Some(vec![Link::new([0, 1], etx)]);
            Network::of(&Scenario::default(), deployment).unwrap_err().to_string()
        };
        assert!(refusal(f64::NAN).contains("\"a\" and \"b\" costs NaN"));
        assert!(refusal(150.0).starts_with("network.max_etx: no link costs 4 or less"));
        let apart = Deployment::numbered(vec![Point::ORIGIN, Point::new(3.0, 4.0)]);
        assert!(
            Network::of(&Scenario::default(), apart).unwrap_err().advice.contains("radius of 5 ")
        );
    }
}
