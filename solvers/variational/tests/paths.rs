//! The path solver against closed forms.

use joinbench_geometry::{Curve, Geodesic, Point, Segment};
use joinbench_variational::{Radial, Weight, action, least_action_path};

const MOMENT: Radial = Radial { floor: 0.0 };

fn length(path: &[Point]) -> f64 {
    Curve::Polyline(path.to_vec()).measure().length
}

/// The point that halves the moment.
fn middle(path: &[Point]) -> Point {
    let mut left = action(&MOMENT, path) / 2.0;
    for ends in path.windows(2) {
        let piece = Segment::new(ends[0], ends[1]).measure().moment;
        if left < piece {
            return ends[0].lerp(ends[1], left / piece);
        }
        left -= piece;
    }
    path[0]
}

#[test]
fn reproduces_the_tabulated_geodesics() {
    let mut through_the_sink = 0;
    for line in include_str!("samples/geodesics.csv").lines().skip(1) {
        let row: Vec<f64> = line.split(',').filter_map(|cell| cell.trim().parse().ok()).collect();
        let point = |at: usize| Point::new(row[at], row[at + 1]);
        let path = least_action_path(&MOMENT, point(0), point(2), 1 << 14);
        assert!((length(&path) - row[4]).abs() < 1e-6, "{line}: length {}", length(&path));
        assert!((action(&MOMENT, &path) - row[5]).abs() < 1e-6, "{line}");
        if row.len() > 6 {
            assert!(middle(&path).distance(point(6)) < 1e-6, "{line}: {:?}", middle(&path));
        } else {
            assert!(path.contains(&Point::ORIGIN), "{line}");
            through_the_sink += 1;
        }
    }
    assert_eq!(through_the_sink, 11);
}

#[test]
fn converges_at_second_order() {
    let (start, end) = (Point::new(3.0, 0.0), Point::new(3.0, 4.0));
    let exact = Geodesic::new(start, end).measure();
    let errors = [16, 32, 64, 128, 256].map(|pieces| {
        let path = least_action_path(&MOMENT, start, end, pieces);
        [action(&MOMENT, &path) - exact.moment, length(&path) - exact.length]
    });
    for pair in errors.windows(2) {
        for (coarse, fine) in pair[0].into_iter().zip(pair[1]) {
            let order = (coarse / fine).log2();
            assert!((order - 2.0).abs() < 0.05, "order {order}: {errors:?}");
        }
    }
}

#[test]
fn a_weight_of_one_over_y_gives_the_hyperbolic_plane_s_arcs() {
    struct HalfPlane;
    impl Weight for HalfPlane {
        fn value(&self, point: Point) -> f64 {
            1.0 / point.y.abs()
        }
        fn gradient(&self, point: Point) -> Point {
            Point::new(0.0, -1.0 / (point.y * point.y))
        }
    }
    let path = least_action_path(&HalfPlane, Point::new(-1.0, 1.0), Point::new(1.0, 1.0), 2048);
    assert!((action(&HalfPlane, &path) - 3f64.acosh()).abs() < 1e-6);
    assert!(path.iter().all(|point| (point.norm() - 2f64.sqrt()).abs() < 1e-6));
}

#[test]
fn the_free_disk_is_crossed_by_its_chord() {
    let weight = Radial { floor: 1.0 };
    let inside = least_action_path(&weight, Point::new(0.9, 0.0), Point::new(0.0, 0.9), 32);
    assert!((length(&inside) - 0.9 * 2f64.sqrt()).abs() < 1e-12);
    let across = least_action_path(&weight, Point::new(3.0, 0.0), Point::new(0.0, 2.0), 32);
    assert!((length(&across) - (3.0 + 2f64.sqrt())).abs() < 1e-9);
    assert!((action(&weight, &across) - 2.5).abs() < 1e-9);
}

#[test]
fn the_unit_of_length_does_not_matter() {
    for unit in [1e-9, 1.0, 1e9] {
        let weight = Radial { floor: 0.5 * unit };
        let solve = |weight: &Radial, unit: f64| {
            least_action_path(weight, Point::new(3.0, 0.0) * unit, Point::new(3.0, 3.0) * unit, 64)
        };
        let expected = length(&solve(&Radial { floor: 0.5 }, 1.0));
        assert!((length(&solve(&weight, unit)) / unit - expected).abs() < 1e-8);
    }
}
