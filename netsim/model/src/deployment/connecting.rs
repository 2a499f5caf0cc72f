//! The longest link of a minimum spanning tree, by Borůvka's method on a k-d tree.
//!
//! Each round joins every component to another. The shortest link out of a component is in the
//! tree, so it is a floor on the answer. Only the longest link is wanted, so a search ends at any
//! link within the floor, which leaves little to do after the first round.

use joinbench_geometry::{Point, Rect};

const LEAF_SIZE: usize = 16;

pub(super) fn connecting_radius(positions: &[Point]) -> f64 {
    let mut points = positions.to_vec();
    let mut cells = Vec::new();
    split(&mut points, 0, &mut cells);
    let mut sets = DisjointSets((0..points.len()).collect());
    let mut floor = 0.0;
    loop {
        let components: Vec<usize> = (0..points.len()).map(|point| sets.find(point)).collect();
        let tree = Tree::label(&points, &mut cells, &components);
        if tree.cells.first().is_none_or(|root| root.component.is_some()) {
            return f64::sqrt(floor);
        }
        let mut exits = vec![Exit { squared_length: f64::INFINITY, to: 0 }; points.len()];
        for (point, &component) in components.iter().enumerate() {
            tree.search(0, point, floor, &mut exits[component]);
        }
        for (component, exit) in exits.iter().enumerate() {
            if components[component] == component {
                floor = exit.squared_length.max(floor);
                sets.join(component, exit.to);
            }
        }
    }
}

/// A box of the tree. Cells are listed depth first, so the first child follows its parent.
struct Cell {
    bounds: Rect,
    points: std::ops::Range<usize>,
    second_child: Option<usize>,
    /// The component of its points, if they have only one.
    component: Option<usize>,
}

/// The shortest link found so far out of a component.
#[derive(Clone, Copy)]
struct Exit {
    squared_length: f64,
    to: usize,
}

fn split(points: &mut [Point], first: usize, cells: &mut Vec<Cell>) {
    let Some(bounds) = Rect::around(points.iter().copied()) else { return };
    let cell = cells.len();
    let range = first..first + points.len();
    cells.push(Cell { bounds, points: range, second_child: None, component: None });
    if points.len() > LEAF_SIZE {
        let (middle, size) = (points.len() / 2, bounds.size());
        let along = |point: &Point| if size.x > size.y { point.x } else { point.y };
        points.select_nth_unstable_by(middle, |a, b| along(a).total_cmp(&along(b)));
        let (low, high) = points.split_at_mut(middle);
        split(low, first, cells);
        cells[cell].second_child = Some(cells.len());
        split(high, first + middle, cells);
    }
}

struct Tree<'a> {
    points: &'a [Point],
    cells: &'a [Cell],
    components: &'a [usize],
}

impl<'a> Tree<'a> {
    fn label(points: &'a [Point], cells: &'a mut [Cell], components: &'a [usize]) -> Self {
        for cell in (0..cells.len()).rev() {
            let inside = &components[cells[cell].points.clone()];
            let is_one = match cells[cell].second_child {
                Some(second) => {
                    [cell + 1, second].map(|c| cells[c].component) == [Some(inside[0]); 2]
                }
                None => inside.iter().all(|&component| component == inside[0]),
            };
            cells[cell].component = is_one.then_some(inside[0]);
        }
        Tree { points, cells, components }
    }

    fn search(&self, cell: usize, from: usize, floor: f64, exit: &mut Exit) {
        let (at, own) = (self.points[from], self.components[from]);
        if exit.squared_length <= floor || self.cells[cell].component == Some(own) {
            return;
        }
        let Some(second) = self.cells[cell].second_child else {
            for to in self.cells[cell].points.clone().filter(|&to| self.components[to] != own) {
                let squared_length = at.distance_squared(self.points[to]);
                if squared_length < exit.squared_length {
                    *exit = Exit { squared_length, to };
                }
            }
            return;
        };
        let mut children =
            [cell + 1, second].map(|c| (self.cells[c].bounds.distance_squared(at), c));
        if children[1].0 < children[0].0 {
            children.reverse();
        }
        for (gap, child) in children {
            if gap < exit.squared_length {
                self.search(child, from, floor, exit);
            }
        }
    }
}

struct DisjointSets(Vec<usize>);

impl DisjointSets {
    fn find(&mut self, mut item: usize) -> usize {
        while self.0[item] != item {
            self.0[item] = self.0[self.0[item]];
            item = self.0[item];
        }
        item
    }

    fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.find(a), self.find(b));
        self.0[a.max(b)] = a.min(b);
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    fn by_prim(points: &[Point]) -> f64 {
        let mut outside: Vec<(f64, Point)> = points.iter().map(|&at| (f64::MAX, at)).collect();
        let (mut latest, mut longest) = (outside.pop().unwrap().1, 0.0_f64);
        while !outside.is_empty() {
            outside.iter_mut().for_each(|(gap, at)| *gap = gap.min(at.distance_squared(latest)));
            outside.sort_by(|a, b| b.0.total_cmp(&a.0));
            let (gap, nearest) = outside.pop().unwrap();
            (latest, longest) = (nearest, longest.max(gap));
        }
        longest.sqrt()
    }

    #[test]
    fn agrees_with_prim_on_scattered_stacked_collinear_and_clustered_nodes() {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        for case in 0..200 {
            let count = rng.random_range(1..200);
            let mut draw = || {
                let (u, v, cluster) =
                    (rng.random::<f64>(), rng.random::<f64>(), rng.random_range(0..6));
                match case % 4 {
                    0 => Point::new(u, v),
                    1 => Point::new((12.0 * u).floor(), (12.0 * v).floor()),
                    2 => Point::new(5e5 + u, 4e6 + 2.0 * u),
                    _ => Point::new(u + f64::from(cluster * cluster), v + f64::from(cluster % 3)),
                }
            };
            let points: Vec<Point> = (0..count).map(|_| draw()).collect();
            assert_eq!(connecting_radius(&points), by_prim(&points), "case {case}");
        }
        assert_eq!(connecting_radius(&[]), 0.0);
    }
}
