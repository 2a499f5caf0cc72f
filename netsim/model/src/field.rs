//! Seeded, generated deployments.
//!
//! Only arithmetic is used, and no library function such as a logarithm, whose last digit can
//! differ between systems.

use joinbench_geometry::{Point, SpatialIndex};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::scenario::{Lattice, NetworkSpec};
use crate::{Deployment, InputError};

/// The default size of a hole, a cluster and a corridor, as a share of the area's shorter side.
const FEATURE_SHARE: f64 = 0.1;
const DEFAULT_BACKGROUND: f64 = 0.5;
/// So many draws in a row inside holes mean that next to no room is left.
const MAX_MISSES: usize = 2_000;

/// Places `spec.nodes` nodes in `spec.area`. The same seed gives the same field everywhere.
pub fn generate(spec: &NetworkSpec) -> Result<Deployment, InputError> {
    spec.validate()?;
    let (field, area) = (&spec.field, Point::new(spec.area()[0], spec.area()[1]));
    let mut rng = ChaCha8Rng::seed_from_u64(spec.seed);
    let is_open = open_ground(spec);
    let nodes = spec.nodes();
    let positions = if let Some(kind) = field.lattice {
        let sites = lattice(kind, nodes, area, field.jitter.unwrap_or(0.0), &mut rng);
        Some(sites.into_iter().filter(|&site| is_open(site)).collect::<Vec<_>>())
            .filter(|sites| !sites.is_empty())
    } else if let Some(count @ 1..) = field.corridors {
        let corridors = Corridors::new(count, field.corridor_width, area)?;
        scatter(nodes, is_open, || corridors.draw(&mut rng))
    } else if let Some(1..) = field.clusters {
        let clusters = Clusters::new(spec, area);
        scatter(nodes, is_open, || clusters.draw(&mut rng))
    } else {
        scatter(nodes, is_open, || uniform(area, &mut rng))
    };
    positions.map(Deployment::numbered).ok_or_else(|| {
        InputError::new(
            "network.field.holes",
            "the holes leave no room for nodes; give fewer, or a smaller hole_radius",
        )
    })
}

fn uniform(area: Point, rng: &mut ChaCha8Rng) -> Point {
    Point::new(rng.random::<f64>() * area.x, rng.random::<f64>() * area.y)
}

/// Each kind of feature has a random stream of its own, so it stays put when the nodes change.
fn centres(spec: &NetworkSpec, count: Option<usize>, stream: u64) -> Vec<Point> {
    let mut rng = ChaCha8Rng::seed_from_u64(spec.seed);
    rng.set_stream(stream);
    let [width, height] = spec.area();
    (0..count.unwrap_or(0)).map(|_| uniform(Point::new(width, height), &mut rng)).collect()
}

fn feature_size(spec: &NetworkSpec) -> f64 {
    FEATURE_SHARE
        * spec.area().into_iter().filter(|&side| side > 0.0).reduce(f64::min).unwrap_or(0.0)
}

fn open_ground(spec: &NetworkSpec) -> impl Fn(Point) -> bool {
    let holes = SpatialIndex::new(&centres(spec, spec.field.holes, 1));
    let radius = spec.field.hole_radius.unwrap_or(feature_size(spec));
    move |at| holes.within(at, radius).next().is_none()
}

fn scatter(
    nodes: usize,
    is_open: impl Fn(Point) -> bool,
    mut draw: impl FnMut() -> Point,
) -> Option<Vec<Point>> {
    (0..nodes).map(|_| (0..MAX_MISSES).map(|_| draw()).find(|&at| is_open(at))).collect()
}

struct Clusters {
    centres: Vec<Point>,
    spread: f64,
    background: f64,
    area: Point,
}

impl Clusters {
    fn new(spec: &NetworkSpec, area: Point) -> Self {
        Clusters {
            centres: centres(spec, spec.field.clusters, 2),
            spread: spec.field.cluster_spread.unwrap_or(feature_size(spec)),
            background: spec.field.background.unwrap_or(DEFAULT_BACKGROUND),
            area,
        }
    }

    fn draw(&self, rng: &mut ChaCha8Rng) -> Point {
        if rng.random::<f64>() < self.background {
            return uniform(self.area, rng);
        }
        let centre = self.centres[rng.random_range(0..self.centres.len() as u32) as usize];
        // The sum of twelve uniform numbers, less six, is nearly normal with a variance of one.
        let mut bell = || self.spread * ((0..12).map(|_| rng.random::<f64>()).sum::<f64>() - 6.0);
        Point::new(reflect(centre.x + bell(), self.area.x), reflect(centre.y + bell(), self.area.y))
    }
}

/// Folds a coordinate into 0..=side, as mirrors at both ends would.
fn reflect(coordinate: f64, side: f64) -> f64 {
    if side == 0.0 { 0.0 } else { side - (coordinate.rem_euclid(2.0 * side) - side).abs() }
}

/// A street grid whose outer strips run along the border. A single strip each way is a cross.
struct Corridors {
    count: usize,
    width: f64,
    area: Point,
}

impl Corridors {
    fn new(count: usize, width: Option<f64>, area: Point) -> Result<Self, InputError> {
        let side = area.x.min(area.y);
        let width = width.unwrap_or(side * FEATURE_SHARE.min(0.5 / count as f64));
        if side == 0.0 || count as f64 * width > side {
            let advice = format!(
                "{count} of width {width} do not fit in a side of {side}; give fewer, or a smaller corridor_width"
            );
            return Err(InputError::new("network.field.corridors", advice));
        }
        Ok(Corridors { count, width, area })
    }

    /// Where a strip starts, across a side of this length.
    fn start(&self, strip: f64, side: f64) -> f64 {
        (side - self.width) * if self.count == 1 { 0.5 } else { strip / (self.count - 1) as f64 }
    }

    fn covers(&self, coordinate: f64, side: f64) -> bool {
        let last = (self.count - 1) as f64;
        let strip = (coordinate / (side - self.width) * last).floor().min(last);
        (0.0..=self.width).contains(&(coordinate - self.start(strip, side)))
    }

    /// Uniform over the strips. A crossing belongs to its horizontal strip, or it would be twice
    /// as dense.
    fn draw(&self, rng: &mut ChaCha8Rng) -> Point {
        let Point { x: width, y: height } = self.area;
        loop {
            let strip = f64::from(rng.random_range(0..self.count as u32));
            let Point { x: along, y: across } =
                uniform(Point::new(width + height, self.width), rng);
            if along < width {
                return Point::new(along, self.start(strip, height) + across);
            }
            if !self.covers(along - width, height) {
                return Point::new(self.start(strip, width) + across, along - width);
            }
        }
    }
}

/// Rows from the origin, at the widest spacing that fits. The last row may be short.
fn lattice(
    kind: Lattice,
    nodes: usize,
    area: Point,
    jitter: f64,
    rng: &mut ChaCha8Rng,
) -> Vec<Point> {
    let (rise, stagger) = match kind {
        Lattice::Square => (1.0, 0.0),
        Lattice::Hexagonal => (0.75f64.sqrt(), 0.5),
    };
    let spacing = |columns: usize| {
        let rows = nodes.div_ceil(columns);
        let spans =
            [(columns - 1) as f64 + if rows > 1 { stagger } else { 0.0 }, (rows - 1) as f64 * rise];
        let fits = spans.into_iter().zip([area.x, area.y]).filter(|&(span, _)| span > 0.0);
        fits.map(|(span, side)| side / span).reduce(f64::min).unwrap_or(0.0)
    };
    let columns = (1..=nodes).max_by(|&a, &b| spacing(a).total_cmp(&spacing(b))).unwrap_or(1);
    let spacing = spacing(columns);
    let site = |node: usize| {
        let (row, column) = (node / columns, node % columns);
        let shift = (uniform(Point::new(2.0, 2.0), rng) - Point::new(1.0, 1.0)) * jitter;
        let at = (Point::new(column as f64 + stagger * (row % 2) as f64, row as f64 * rise)
            + shift)
            * spacing;
        Point::new(at.x.clamp(0.0, area.x), at.y.clamp(0.0, area.y))
    };
    (0..nodes).map(site).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spec(nodes: usize, field: &str) -> NetworkSpec {
        NetworkSpec {
            nodes: Some(nodes),
            field: toml::from_str(field).unwrap(),
            ..NetworkSpec::default()
        }
    }

    fn field(nodes: usize, field: &str) -> Vec<Point> {
        generate(&spec(nodes, field)).unwrap().positions
    }

    fn share(nodes: &[Point], holds: impl Fn(&Point) -> bool) -> f64 {
        nodes.iter().filter(|&at| holds(at)).count() as f64 / nodes.len() as f64
    }

    #[test]
    fn a_uniform_field_is_the_seeds_own_stream() {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        let expected: Vec<f64> = (0..200).map(|_| 10.0 * rng.random::<f64>()).collect();
        for keys in ["", "holes = 0\nclusters = 0\ncorridors = 0"] {
            let coordinates: Vec<f64> =
                field(100, keys).iter().flat_map(|at| [at.x, at.y]).collect();
            assert_eq!(coordinates, expected);
        }
    }

    #[test]
    fn every_layout_puts_all_its_nodes_in_any_area() {
        for keys in
            ["holes = 3", "clusters = 2\ncluster_spread = 50", "lattice = 'hexagonal'\njitter = 1"]
        {
            for area in [[10.0, 3.0], [7.0, 0.0]] {
                let nodes = generate(&NetworkSpec { area: Some(area), ..spec(501, keys) })
                    .unwrap()
                    .positions;
                let inside =
                    |at: &Point| (0.0..=area[0]).contains(&at.x) && (0.0..=area[1]).contains(&at.y);
                assert_eq!((nodes.len(), share(&nodes, inside)), (501, 1.0), "{keys}");
            }
        }
    }

    #[test]
    fn holes_are_empty_and_cannot_take_all_the_room() {
        let (holes, nodes) = (centres(&spec(1, ""), Some(4), 1), field(3000, "holes = 4"));
        let nearest =
            |hole: &Point| nodes.iter().map(|at| at.distance(*hole)).fold(f64::INFINITY, f64::min);
        assert!(holes.iter().all(|hole| (1.0..1.1).contains(&nearest(hole))));
        let error = generate(&spec(9, "holes = 1\nhole_radius = 15")).unwrap_err();
        assert_eq!(error.key, "network.field.holes");
    }

    #[test]
    fn a_cluster_has_the_spread_of_a_normal_distribution() {
        let nodes = field(20_000, "clusters = 1\ncluster_spread = 0.01\nbackground = 0.25");
        let centre = centres(&spec(1, ""), Some(1), 2)[0];
        let within_one_deviation = share(&nodes, |at| at.distance(centre) < 0.01);
        assert!((within_one_deviation - 0.75 * (1.0 - (-0.5f64).exp())).abs() < 0.015);
    }

    #[test]
    fn corridors_are_evenly_filled_crossings_included() {
        let nodes = field(20_000, "corridors = 3");
        let in_strip = |at: f64| at <= 1.0 || (4.5..=5.5).contains(&at) || at >= 9.0;
        assert_eq!(share(&nodes, |at| in_strip(at.x) || in_strip(at.y)), 1.0);
        assert!((share(&nodes, |at| in_strip(at.x) && in_strip(at.y)) - 9.0 / 51.0).abs() < 0.01);
    }

    #[test]
    fn an_inner_lattice_node_has_four_or_six_nearest_neighbours() {
        for (kind, neighbours) in [("square", 4), ("hexagonal", 6)] {
            let nodes = field(121, &format!("lattice = '{kind}'"));
            let spacing = nodes[0].distance(nodes[1]);
            let degree = |node: &Point| {
                nodes.iter().filter(|at| at.distance(*node) < 1.001 * spacing).count() - 1
            };
            assert_eq!(nodes.iter().map(degree).max(), Some(neighbours));
        }
        assert_eq!(field(121, "lattice = 'square'")[120], Point::new(10.0, 10.0));
    }

    #[test]
    fn keys_that_would_be_ignored_are_refused() {
        let key = |keys| generate(&spec(9, keys)).unwrap_err().key;
        assert_eq!(key("hole_radius = 1"), "network.field.hole_radius");
        assert_eq!(key("clusters = 2\nlattice = 'square'"), "network.field");
    }
}
