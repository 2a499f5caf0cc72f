use rstar::RTree;
use rstar::primitives::GeomWithData;

use crate::Point;

/// An R-tree over a list of points. Queries answer with positions in that list.
#[derive(Debug)]
pub struct SpatialIndex {
    tree: RTree<GeomWithData<[f64; 2], usize>>,
}

impl SpatialIndex {
    /// The points must be finite.
    pub fn new(points: &[Point]) -> Self {
        let entries = points.iter().enumerate();
        let entries = entries.map(|(index, &point)| GeomWithData::new(point.into(), index));
        SpatialIndex { tree: RTree::bulk_load(entries.collect()) }
    }

    /// Every point at most `radius` from `centre`, in no particular order.
    pub fn within(&self, centre: Point, radius: f64) -> impl Iterator<Item = usize> + '_ {
        self.tree.locate_within_distance(centre.into(), radius * radius).map(|entry| entry.data)
    }

    /// Every point with its squared distance from `centre`, nearest first.
    pub fn by_distance(&self, centre: Point) -> impl Iterator<Item = (usize, f64)> + '_ {
        let entries = self.tree.nearest_neighbor_iter_with_distance_2(centre.into());
        entries.map(|(entry, distance_squared)| (entry.data, distance_squared))
    }

    /// Every point, ordered so that points close in the order are close in the plane.
    pub fn in_spatial_order(&self) -> impl Iterator<Item = usize> + '_ {
        self.tree.iter().map(|entry| entry.data)
    }
}
