//! Where the descents begin.

use joinbench_cost::GeometricModel;
use joinbench_geometry::{Point, weighted_mean};
use joinbench_model::{Table, Workload};

use crate::candidate::Quartet;

/// The length of the list that `planned` gives.
pub(crate) const PLANNED_STARTS: usize = 23;

/// `count` starts of at most `most` nodes, less any that repeat. Each count's starts include those
/// of every smaller count.
pub(crate) fn starts(
    model: &GeometricModel,
    workload: &Workload,
    most: f64,
    count: usize,
) -> Vec<Quartet> {
    // Multiples of 7 are spread over the list, so a few starts are not all of one kind.
    let planned = planned(model, workload, most).into_iter().enumerate();
    let mut starts: Vec<Quartet> = planned
        .filter(|(index, _)| index * 7 % PLANNED_STARTS < count)
        .map(|(_, start)| start)
        .collect();
    starts.dedup();
    starts.extend((PLANNED_STARTS..count).map(|index| scattered(model, workload, most, index)));
    starts
}

/// A start whose junction, legs and size follow an evenly spread sequence.
fn scattered(model: &GeometricModel, workload: &Workload, most: f64, index: usize) -> Quartet {
    let [outward, across, leg, growth] =
        [2.0, 3.0, 5.0, 7.0].map(|prime: f64| (index as f64 * prime.sqrt()).fract());
    let [r, s] = Table::BOTH.map(|table| model.centre(table));
    let junction = r.lerp(s, across) * outward;
    let size = (workload.least_size as f64 * (1.0 + 2.0 * growth * growth)).min(most);
    let entries = [r, s].map(|to| step(junction, to, 0.5 * leg * size * model.hop_length));
    Quartet { entries, junction, size }
}

/// Quartets of the least size, and larger ones that reach the sources.
fn planned(model: &GeometricModel, workload: &Workload, most: f64) -> Vec<Quartet> {
    let least = workload.least_size as f64;
    let [r, s] = Table::BOTH.map(|table| model.centre(table));
    let balance = weighted_mean([
        (r, workload.tuples[0]),
        (s, workload.tuples[1]),
        (Point::ORIGIN, workload.results),
    ]);
    let middle = r.lerp(s, 0.5);
    let across = [balance, middle * 0.3, middle * 0.8, r * 0.95, s * 0.95];

    // With many results the best junction is beside the sink, and each leg may or may not pass
    // through the sink on its way there. Those choices are separate basins.
    let near = model.disk_radius(least).min(least * model.hop_length / 4.0) * 0.7;
    let ahead = (r.direction().unwrap_or_default() + s.direction().unwrap_or_default())
        .direction()
        .or(r.direction())
        .unwrap_or(Point::new(1.0, 0.0));
    let beside = [0.2, 1.7, 3.1, -1.7].map(|turn| ahead.times(Point::from_angle(turn)) * near);

    let mut starts = Vec::new();
    for junction in across {
        starts.push(Quartet { entries: [junction; 2], junction, size: least });
        let span =
            (junction.distance(r) + junction.distance(s) + junction.norm()) / model.hop_length;
        for size in [least, span.max(1.5 * least).min(most)] {
            let leg = 0.4 * size * model.hop_length;
            starts.push(Quartet {
                entries: [r, s].map(|to| step(junction, to, leg)),
                junction,
                size,
            });
        }
    }
    for junction in beside {
        for size in [least, (1.5 * least).min(most)] {
            let entries = [r, s].map(|to| step(Point::ORIGIN, to, near));
            starts.push(Quartet { entries, junction, size });
        }
    }
    debug_assert_eq!(starts.len(), PLANNED_STARTS);
    starts
}

/// Starts in the basins next to a local optimum: the same region with its junction at one of its
/// three ends, and a bare tail from each of its points.
pub(crate) fn variations(model: &GeometricModel, found: Quartet) -> Vec<Quartet> {
    let Quartet { entries: [r, s], junction, size } = found;
    let left = size * model.hop_length - r.distance(junction) - s.distance(junction);
    let tip = step(junction, Point::ORIGIN, left.max(0.0));
    let rejoined = [r, s, tip].map(|junction| Quartet { junction, ..found });
    let bare = [r, s, junction].map(|junction| Quartet { entries: [junction; 2], junction, size });
    [rejoined, bare].concat()
}

/// The point at most `length` from `from` on the way to `to`.
fn step(from: Point, to: Point, length: f64) -> Point {
    from + (to - from).direction().unwrap_or_default() * length.min(from.distance(to))
}
