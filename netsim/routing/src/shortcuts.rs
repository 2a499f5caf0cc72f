//! The strides that GPSR takes for every destination in a small rectangle.
//!
//! Each choice in a stride asks which side of a line the destination is on. If none of those lines
//! comes near the rectangle, the stride is the same for all destinations in it. Far from the
//! rectangle that is true of most strides, so whole runs of them are counted once.

use joinbench_geometry::{Point, Rect};
use joinbench_model::Node;

use crate::gpsr::Gpsr;

/// A margin, relative to the terms compared, that is far above their rounding errors.
const ROUNDING: f64 = 1e-9;
/// Longer detours are seldom shared, and are quicker to skip by their bounding boxes.
const LONGEST_DETOUR: usize = 48;

pub(crate) struct Shortcuts<'a> {
    gpsr: Gpsr<'a>,
    centre: Point,
    /// The offset from the rectangle's centre to a corner.
    half: Point,
    /// Counts the rectangles, so that `known` need not be cleared for each.
    generation: u32,
    /// For each node: the generation, where its run of shared strides ends, and the run's hops.
    known: Vec<[u32; 3]>,
    trail: Vec<(Node, u32)>,
}

impl<'a> Shortcuts<'a> {
    pub(crate) fn new(gpsr: Gpsr<'a>) -> Self {
        let (centre, half, known) =
            (Point::ORIGIN, Point::ORIGIN, vec![[0; 3]; gpsr.network.node_count()]);
        Shortcuts { gpsr, centre, half, generation: 0, known, trail: Vec::new() }
    }

    /// From now on, [`skip`](Self::skip) serves these destinations. There must be some.
    pub(crate) fn aim_at(&mut self, destinations: &[Node]) {
        let positions = destinations.iter().map(|&node| self.gpsr.network.position(node));
        self.centre = Rect::around(positions.clone()).expect("there are destinations").centre();
        self.half = positions.map(|at| at - self.centre).fold(Point::ORIGIN, |half, offset| {
            Point::new(half.x.max(offset.x.abs()), half.y.max(offset.y.abs()))
        });
        self.generation += 1;
    }

    /// The first node on from `from` where the destinations may part, and the hops to it. It never
    /// passes a destination, since nothing is closer to one than itself.
    #[inline]
    pub(crate) fn skip(&mut self, from: Node) -> (Node, u32) {
        if self.known[from][0] != self.generation {
            self.follow(from);
        }
        (self.known[from][1] as Node, self.known[from][2])
    }

    fn follow(&mut self, mut node: Node) {
        let mut walked = 0;
        while self.known[node][0] != self.generation {
            match self.shared_stride(node) {
                Some((end, hops)) => {
                    self.trail.push((node, walked));
                    (node, walked) = (end, walked + hops);
                }
                None => self.known[node] = [self.generation, node as u32, 0],
            }
        }
        let [generation, end, rest] = self.known[node];
        for (node, before) in self.trail.drain(..) {
            self.known[node] = [generation, end, walked - before + rest];
        }
    }

    /// The end and the hops of the stride, if it is the same for every destination.
    fn shared_stride(&self, from: Node) -> Option<(Node, u32)> {
        let Gpsr { network, faces } = self.gpsr;
        let at = |node: Node| network.position(node) - self.centre;
        let (own, mut closest) = (at(from), from);
        let mut nearest = own;
        for neighbour in network.neighbours(from) {
            if at(neighbour).dot(at(neighbour)) < nearest.dot(nearest) {
                (closest, nearest) = (neighbour, at(neighbour));
            }
        }
        let loses = |other: Node| other == closest || self.is_closer(nearest, at(other));
        (loses(from) && network.neighbours(from).all(loses)).then_some(())?;
        if closest != from {
            return Some((closest, 1));
        }
        // The first dart changes only across the line of a link.
        let misses = |other: Node| {
            let link = network.position(other) - network.position(from);
            let normal = Point::new(link.y, -link.x);
            self.is_clear(normal.dot(own).abs(), normal, link.norm() * own.norm())
        };
        network.neighbours(from).all(misses).then_some(())?;
        let tour = faces.tour(faces.first_dart(network, from, self.centre)?).zip(1..);
        let is_passed = |node: Node| node == from || self.is_closer(own, at(node));
        let (end, hops) = tour.take(LONGEST_DETOUR).find(|&(node, _)| !is_passed(node))?;
        self.is_closer(at(end), own).then_some((end, hops))
    }

    /// Whether `a` is closer than `b` to every destination. Both are measured from the centre.
    #[inline]
    fn is_closer(&self, a: Point, b: Point) -> bool {
        self.is_clear((b.dot(b) - a.dot(a)) / 2.0, a - b, b.dot(b))
    }

    /// Whether a linear function with this value at the centre is positive all over the rectangle.
    #[inline]
    fn is_clear(&self, value: f64, gradient: Point, scale: f64) -> bool {
        value
            > gradient.x.abs() * self.half.x
                + gradient.y.abs() * self.half.y
                + ROUNDING * (scale + self.half.dot(self.half))
    }
}
