//! The positions of a Cooja simulation's motes: `<x>` and `<y>`, or the newer `<pos x= y=>`.

use joinbench_geometry::Point;
use joinbench_model::limits::{MAX_LENGTH, MIN_RADIUS};
use roxmltree::Node;

use super::nodes::{Nodes, plain_coordinate};
use crate::cooja::{child_text, id_of, medium, motes, setting};
use crate::{ColumnUse, FormatError, LoadedDeployment, PositionLayout};

pub(super) fn read(
    simulation: Node,
    line_of: &mut dyn FnMut(Node) -> usize,
) -> Result<LoadedDeployment, FormatError> {
    let mut nodes = Nodes::new(false);
    let (mut has_z, mut all_named) = (false, true);
    for mote in motes(simulation) {
        let line = line_of(mote);
        let coordinate = |name| {
            plain_coordinate(&format!("the mote's {name}"), coordinate_text(mote, name))
                .map_err(|error| error.at_line(line))
        };
        let id = id_of(mote);
        all_named &= id.is_some();
        has_z |= coordinate("z").is_ok_and(|z| z != 0.0);
        nodes.push(id, Point::new(coordinate("x")?, coordinate("y")?), line)?;
    }
    if has_z {
        nodes.note_dropped_z();
    }
    if !all_named {
        nodes.renumber();
        nodes.notices.push("not every mote has an id, so all are numbered from 0".to_owned());
    }
    nodes.notices.extend(logistic_loss(simulation).or_else(|| disk_loss(simulation)));
    let columns = vec![
        ColumnUse::new(
            "id",
            if all_named { "each mote's id" } else { "the mote's number, from 0" },
        ),
        ColumnUse::new("x", "each mote's x"),
        ColumnUse::new("y", "each mote's y"),
    ];
    let description = "a Cooja simulation".to_owned();
    let layout =
        PositionLayout { kind: "cooja", description, columns, radio_range: range(simulation) };
    nodes.finish(layout, "give each mote its own id")
}

fn coordinate_text<'a>(mote: Node<'a, 'a>, name: &'a str) -> Option<&'a str> {
    let attribute = setting(mote, "pos").and_then(|pos| pos.attribute(name));
    attribute.or_else(|| setting(mote, name)?.text())
}

fn range(simulation: Node) -> Option<f64> {
    let text = child_text(medium(simulation)?.0, "transmitting_range");
    plain_coordinate("the range", text)
        .ok()
        .filter(|range| (MIN_RADIUS..=MAX_LENGTH).contains(range))
}

/// In the medium UDGM, a frame that goes a share s of the range arrives with the chance
/// tx·(1 − s²·(1 − rx)), where tx and rx are the two success ratios.
fn disk_loss(simulation: Node) -> Option<String> {
    let (medium, _) = medium(simulation)?;
    let lossy = ["success_ratio_tx", "success_ratio_rx", "success_ratio"].map(|name| {
        let ratio = plain_coordinate(name, child_text(medium, name)).ok()?;
        (ratio < 1.0).then(|| format!("{name} is {ratio}"))
    });
    let lossy: Vec<String> = lossy.into_iter().flatten().collect();
    (!lossy.is_empty()).then(|| {
        format!(
            "the radio medium loses frames, as {}, but that loss is not read and a link within \
             network.radius loses none; for lossy links, give network.links or network.shadowing",
            lossy.join(" and ")
        )
    })
}

/// In this medium the signal falls to the receiver's sensitivity at the range, and half the frames
/// arrive where it is at the inflection point of the logistic curve.
fn logistic_loss(simulation: Node) -> Option<String> {
    let (medium, _) = medium(simulation).filter(|&(_, class)| class == "LogisticLoss")?;
    let value = |name, default| plain_coordinate(name, child_text(medium, name)).unwrap_or(default);
    let margin = value("rssi_inflection_point", -92.0) - value("rx_sensitivity", -100.0);
    let range = range(simulation)?;
    let half = range * 10f64.powf(-margin / (10.0 * value("path_loss_exponent", 3.0)));
    let half: f64 = format!("{half:.3e}").parse().ok()?;
    Some(format!(
        "under LogisticLoss, almost no frames arrive at the transmitting_range of {range:?}, and \
         half arrive at {half:?}; for links that work, set network.radius={half:?} or less"
    ))
}
