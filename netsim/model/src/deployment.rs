mod connecting;

use joinbench_geometry::Point;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::Link;
use crate::limits::MAX_LENGTH;
use crate::scenario::NetworkSpec;

/// The streams of the seed from which nodes draw their memories and their batteries.
const RESOURCE_STREAMS: [u64; 2] = [9, 10];

/// Named nodes as their files give them, before a [`Network`](crate::Network) is made of them.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Deployment {
    /// Each node's name.
    pub ids: Vec<String>,
    /// One for each id.
    pub positions: Vec<Point>,
    /// Whether only links are known. Every position is then the origin.
    pub lacks_positions: bool,
    /// The measured links, whatever their cost. Without them, positions decide the links.
    pub links: Option<Vec<Link>>,
    /// One for each id, or empty if all nodes have the scenario's.
    pub resources: Vec<Resources>,
}

/// What one node has in place of the scenario's values.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Resources {
    /// The tuples that it can hold. With none, it only relays.
    pub memory: Option<u64>,
    /// The joules that it starts with.
    pub battery: Option<f64>,
}

impl Deployment {
    /// Nodes at known positions.
    ///
    /// # Panics
    /// If there is not one id for each position.
    pub fn new(ids: Vec<String>, positions: Vec<Point>) -> Self {
        assert_eq!(ids.len(), positions.len(), "every node needs an id and a position");
        Deployment { ids, positions, ..Deployment::default() }
    }

    /// Nodes without positions, which need [`links`](Self::links).
    pub fn unplaced(ids: Vec<String>) -> Self {
        let positions = vec![Point::ORIGIN; ids.len()];
        Deployment { lacks_positions: true, ..Deployment::new(ids, positions) }
    }

    /// Names each node by its row number, from 0.
    pub fn numbered(positions: Vec<Point>) -> Self {
        Deployment::new((0..positions.len()).map(|row| row.to_string()).collect(), positions)
    }

    /// Gives each node one of `spec.memories` and one of `spec.batteries`, where it has none.
    pub(crate) fn draw_resources(&mut self, spec: &NetworkSpec) {
        fn draw<T: Copy>(choices: &[T], rng: &mut ChaCha8Rng) -> Option<T> {
            let count = choices.len() as u32;
            (count > 0).then(|| choices[rng.random_range(0..count) as usize])
        }
        if spec.memories.is_empty() && spec.batteries.is_empty() {
            return;
        }
        let [mut for_memory, mut for_battery] = RESOURCE_STREAMS.map(|stream| {
            let mut rng = ChaCha8Rng::seed_from_u64(spec.seed);
            rng.set_stream(stream);
            rng
        });
        self.resources.resize(self.ids.len(), Resources::default());
        for own in &mut self.resources {
            own.memory = own.memory.or(draw(&spec.memories, &mut for_memory));
            own.battery = own.battery.or(draw(&spec.batteries, &mut for_battery));
        }
    }

    /// The least radius that links all the nodes: the longest link of a minimum spanning tree.
    ///
    /// It is NaN if a coordinate is past the [`limits`](crate::limits).
    pub fn connecting_radius(&self) -> f64 {
        let is_usable = |at: &Point| at.x.abs() <= MAX_LENGTH && at.y.abs() <= MAX_LENGTH;
        if !self.positions.iter().all(is_usable) {
            return f64::NAN;
        }
        connecting::connecting_radius(&self.positions)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nodes_draw_the_resources_that_they_lack() {
        let mut nodes = Deployment::numbered(vec![Point::ORIGIN; 3000]);
        nodes.resources = vec![Resources::default(); 3000];
        nodes.resources[0].memory = Some(7);
        nodes.draw_resources(&NetworkSpec { memories: vec![0, 90, 90], ..NetworkSpec::default() });
        let with = |memory| nodes.resources.iter().filter(|own| own.memory == Some(memory)).count();
        assert_eq!((with(7), with(0) + with(90)), (1, 2999));
        assert!(with(0).abs_diff(1000) < 80);
        assert!(nodes.resources.iter().all(|own| own.battery.is_none()));
    }
}
