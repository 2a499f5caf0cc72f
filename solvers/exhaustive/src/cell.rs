//! A group of possible junctions, and bounds on a leg that hold for all of them.

use joinbench_geometry::{Point, Rect};
use joinbench_planner::lesser;

use crate::min_plus::greater;
use crate::quartet::Spot;
use crate::relaxation::Leg;

/// The legs that are bounded at a time.
const RUN: usize = 64;

pub(crate) struct Cell {
    centre: Point,
    /// The unit vector toward the centre, or zero at the sink.
    bearing: Point,
    /// The farthest junction from the centre.
    pub(crate) radius: f64,
    /// The cosine and sine of the widest angle at the sink between the centre and a junction.
    spread: Point,
    pub(crate) least_reach: f64,
    greatest_reach: f64,
    /// The junction nearest the centre.
    pub(crate) representative: u32,
}

impl Cell {
    /// `junctions` must not be empty.
    pub(crate) fn around(spots: &[Spot], junctions: &[u32]) -> Cell {
        let centre = bounds(spots, junctions).centre();
        let bearing = centre.direction().unwrap_or_default();
        let mut cell = Cell {
            centre,
            bearing,
            radius: 0.0,
            spread: Point::new(1.0, 0.0),
            least_reach: f64::INFINITY,
            greatest_reach: 0.0,
            representative: junctions[0],
        };
        let mut nearest = f64::INFINITY;
        for &junction in junctions {
            let spot = &spots[junction as usize];
            let distance = spot.at.distance(centre);
            if distance < nearest {
                (nearest, cell.representative) = (distance, junction);
            }
            cell.radius = cell.radius.max(distance);
            cell.least_reach = cell.least_reach.min(spot.reach);
            cell.greatest_reach = cell.greatest_reach.max(spot.reach);
        }
        let sine = if cell.radius < centre.norm() { cell.radius / centre.norm() } else { 1.0 };
        cell.spread = Point::new((1.0 - sine * sine).sqrt(), sine);
        cell
    }

    /// Bounds on the legs from each of a table's entries.
    pub(crate) fn legs(&self, spots: &[Spot], entries: &[u32], table: usize) -> Vec<Leg> {
        let mut legs = Vec::with_capacity(entries.len());
        // The roots and divisions are the slow part. In a loop of their own they are vectorised.
        let [mut xs, mut ys, mut reaches] = [[0.0; RUN]; 3];
        let mut columns = [[0.0; RUN]; 4];
        for run in entries.chunks(RUN) {
            for (index, &entry) in run.iter().enumerate() {
                let spot = &spots[entry as usize];
                (xs[index], ys[index], reaches[index]) = (spot.at.x, spot.at.y, spot.reach);
            }
            let [shortest, longest, moment, surplus] = &mut columns;
            for index in 0..run.len().min(RUN) {
                [shortest[index], longest[index], moment[index], surplus[index]] =
                    self.leg(Point::new(xs[index], ys[index]), reaches[index]);
            }
            legs.extend(run.iter().zip(0..RUN).map(|(&entry, index)| Leg {
                entry,
                entering: spots[entry as usize].entering[table],
                shortest: shortest[index],
                longest: longest[index],
                moment: moment[index],
                surplus: surplus[index],
            }));
        }
        legs
    }

    /// The shortest and longest length, the least moment and the least surplus, from an entry that
    /// is `own` from the sink.
    ///
    /// A leg from a to b has moment u·v/2, with u = |a − b| and v = |a + b|. It is no shorter than
    /// its chord u, and no longer than its two end tangents, which measure u·(|a| + |b|)/v.
    /// From 90° apart it is the same as at 90°.
    #[inline(always)]
    fn leg(&self, at: Point, own: f64) -> [f64; 4] {
        let far = self.greatest_reach;
        let (along, across) = (at.dot(self.bearing), at.cross(self.bearing).abs());
        // |a|·cos θ, for the widest angle θ at the sink.
        let adjacent = greater(along * self.spread.x - across * self.spread.y, 0.0);
        // At a given angle, the tangents exceed the chord most where |b| is nearest |a|.
        let alike = lesser(greater(own, self.least_reach), far);
        let stretch =
            greater((own + alike) / (own * own + alike * (alike + 2.0 * adjacent)).sqrt(), 1.0);

        let chord = at.distance(self.centre);
        let shortest = greater(chord - self.radius, 0.0);
        let half_shrink = 0.5 / stretch;
        let surplus_per_chord = (own + far) * half_shrink - far * stretch;
        let beyond = if adjacent > 0.0 { f64::INFINITY } else { own * own };
        let capped = |chord: f64, reach: f64| lesser(chord, (beyond + reach * reach).sqrt());
        let (least_chord, greatest_chord) =
            (capped(shortest, self.least_reach), capped(chord + self.radius, far));
        [
            shortest,
            lesser((chord + self.radius) * stretch, own + far),
            least_chord * (own + self.least_reach) * half_shrink,
            lesser(surplus_per_chord * least_chord, surplus_per_chord * greatest_chord),
        ]
    }
}

fn bounds(spots: &[Spot], junctions: &[u32]) -> Rect {
    Rect::around(junctions.iter().map(|&junction| spots[junction as usize].at))
        .expect("a cell has junctions")
}

/// Halves `junctions` across their longer side, `depth` times over, and returns the parts.
pub(crate) fn split(spots: &[Spot], mut junctions: Vec<u32>, depth: u32) -> Vec<Vec<u32>> {
    /// Smaller groups are not worth another thread.
    const PARALLEL_FROM: usize = 4096;
    if depth == 0 || junctions.len() == 1 {
        return vec![junctions];
    }
    let size = bounds(spots, &junctions).size();
    if size == Point::ORIGIN {
        // Junctions at one position cost the same.
        return vec![junctions.into_iter().min().into_iter().collect()];
    }
    let along = |&junction: &u32| {
        let at = spots[junction as usize].at;
        if size.x > size.y { at.x } else { at.y }
    };
    let middle = junctions.len() / 2;
    junctions.select_nth_unstable_by(middle, |a, b| along(a).total_cmp(&along(b)));
    let upper = junctions.split_off(middle);
    let (low, high) = (|| split(spots, junctions, depth - 1), || split(spots, upper, depth - 1));
    let (mut parts, rest) =
        if middle >= PARALLEL_FROM { rayon::join(low, high) } else { (low(), high()) };
    parts.extend(rest);
    parts
}

#[cfg(test)]
mod tests {
    use joinbench_geometry::Geodesic;
    use joinbench_planner::Search;
    use joinbench_planner::testing::random_problem;

    use super::*;
    use crate::quartet::Field;

    #[test]
    fn bounds_enclose_the_exact_leg_to_every_junction() {
        for seed in 0..10 {
            let problem = random_problem(seed, 120);
            let spots = Field::new(&problem, &Search::unlimited()).spots;
            for junctions in split(&spots, (0..spots.len() as u32).collect(), seed as u32 % 8) {
                let cell = Cell::around(&spots, &junctions);
                let legs = cell.legs(&spots, &Vec::from_iter(0..spots.len() as u32), 0);
                for (leg, &junction) in
                    legs.iter().flat_map(|leg| junctions.iter().map(move |j| (leg, j)))
                {
                    let exact =
                        Geodesic::new(spots[leg.entry as usize].at, spots[junction as usize].at);
                    assert!(
                        leg.shortest - 1e-12 <= exact.length()
                            && exact.length() <= leg.longest + 1e-12
                    );
                    assert!(
                        leg.surplus <= exact.moment() - exact.end.norm() * exact.length() + 1e-12
                    );
                }
            }
        }
    }
}
