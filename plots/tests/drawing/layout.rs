//! Figures are judged as a renderer sees them: usvg shapes the text, apart from our own measures.

use joinbench_plots::{Figure, Options, Page, Scale, Section, Width};
use joinbench_records::experiment::Results;
use joinbench_records::{Run, Status};
use resvg::usvg::{self, Node, Rect};

use crate::results::{At, costing, map, sweep};

const ALL: [&str; 16] = [
    "naive",
    "base-station",
    "centroid",
    "path-join",
    "heuristic",
    "brute-force",
    "exhaustive",
    "gradient",
    "variational",
    "median",
    "hill-climb",
    "spring",
    "graph-dp",
    "ilp",
    "rotation",
    "mine",
];

fn varied(at: At) -> Run {
    if at.planner == 5 {
        return Run::unplanned("", Status::Skipped, "too large");
    }
    let noise = 1.0 + 0.2 * at.seed as f64 * (at.planner % 3) as f64;
    let mut run = costing(1e6 * noise * (1.0 + at.planner as f64).powi(at.selectivity as i32));
    (run.lower_bound, run.seconds) = (Some(9e5), 1e-4 * 2f64.powi((at.planner + at.radius) as i32));
    run
}

fn texts(group: &usvg::Group, found: &mut Vec<(String, Rect)>) {
    for node in group.children() {
        match node {
            Node::Group(group) => texts(group, found),
            Node::Text(text) => {
                let (chunk, transform) = (&text.chunks()[0], text.abs_transform());
                let points = chunk.spans()[0].font_size().get() * transform.sx.hypot(transform.ky);
                assert!(points >= 8.0, "{:?} has {points} pt", chunk.text());
                found.push((chunk.text().to_owned(), text.abs_bounding_box()));
            }
            _ => {}
        }
    }
}

/// Checks that the figure fits a page and that no text is small, clipped or on other text. Gives
/// the width in inches.
pub fn check(figure: &Figure) -> f32 {
    let mut options = usvg::Options { dpi: 72.0, ..usvg::Options::default() };
    options.fontdb_mut().load_font_data(dejavu::sans::regular().to_vec());
    options.fontdb_mut().load_font_data(dejavu::serif::regular().to_vec());
    let tree = usvg::Tree::from_str(&figure.svg, &options).unwrap();
    let (mut found, size, name) = (Vec::new(), tree.size(), &figure.name);
    texts(tree.root(), &mut found);
    assert_eq!(found.len(), figure.svg.matches("<text").count(), "{name} lost some text");
    for (index, (text, a)) in found.iter().enumerate() {
        let is_inside = a.left() >= 0.0
            && a.top() >= 0.0
            && a.right() <= size.width()
            && a.bottom() <= size.height();
        assert!(is_inside, "{name}: {text:?} is clipped");
        for (other, b) in &found[..index] {
            assert!(a.intersect(b).is_none(), "{name}: {text:?} overlaps {other:?}");
        }
    }
    assert!(size.height() <= 561.0, "{name} is {} pt high", size.height());
    size.width() / 72.0
}

pub fn figures(results: &Results, options: &Options) -> Vec<Figure> {
    Section::new(results, options, "").unwrap().figures
}

#[test]
fn every_figure_is_legible_at_every_width() {
    let results = sweep(&ALL, varied);
    let sizes = [
        (Page::Ieee, Width::Column, 252.0 / 72.27),
        (Page::Ieee, Width::Full, 516.0 / 72.27),
        (Page::Acm, Width::Column, 3.337),
        (Page::Acm, Width::Full, 7.006),
    ];
    for (page, width, inches) in sizes {
        let mut options = Options::default();
        (options.page, options.width) = (page, Some(width));
        let figures = figures(&results, &options);
        let firsts =
            figures.iter().filter(|it| !it.is_detail && !it.name.ends_with(char::is_numeric));
        assert_eq!(firsts.count(), 21);
        assert!(figures.iter().all(|figure| (check(figure) - inches).abs() < 1e-4));
    }
}

#[test]
fn one_planner_and_gaps_of_zero_are_legible_on_every_scale() {
    for cost in [0.0, 5.0] {
        for scale in [None, Some(Scale::Linear), Some(Scale::Log), Some(Scale::Symlog)] {
            let mut options = Options::default();
            (options.x_scale, options.y_scale) = (scale, scale);
            let figures = figures(&sweep(&["graph-dp"], |_| costing(cost)), &options);
            assert!(figures.iter().any(|figure| figure.name == "gap-by-planner"));
            assert!(figures.iter().all(|figure| check(figure) > 3.0));
        }
    }
}

#[test]
fn extreme_values_are_drawn_or_said_to_be_left_out() {
    for value in [f64::INFINITY, f64::NAN, 1e99, 1e-99, 5e-324] {
        let mut results = sweep(&["naive", "graph-dp"], varied);
        // The example instance's run, and its neighbour in the sweep.
        for record in &mut results.records[4..6] {
            let (run, lifetime) = (&mut record.run, record.lifetime.as_mut().unwrap());
            (run.cost, run.seconds, run.lower_bound) = (Some(value), value, Some(value));
            (run.trace[1].seconds, run.trace[1].cost) = (value, value);
            (run.terms.as_mut().unwrap().spread, run.traffic) = (value, vec![(0, 1, value)]);
            (lifetime.first_death, lifetime.load[1]) = (Some(value), value);
            lifetime.timeline[1].round = value;
            (record.setting.bounds.floor, record.setting.bounds.ceiling) =
                (Some(value), Some(value));
        }
        results.map.as_mut().unwrap().positions[8].x = value.clamp(-1e99, 1e99);
        let figures = figures(&results, &Options::default());
        assert!(figures.iter().all(|figure| check(figure) > 3.0 && figure.svg.len() < 1 << 18));
        let cost = figures.iter().find(|figure| figure.name == "cost-vs-radius").unwrap();
        let is_said = cost.caption.contains("too large") || cost.svg.contains("runs missing");
        assert_eq!(is_said, !(-1e100..1e100).contains(&value), "{value}");

        results.map.as_mut().unwrap().positions[8].x = value;
        assert!(Section::new(&results, &Options::default(), "").is_ok());
    }
}

#[test]
fn a_number_that_no_run_gives_is_refused_by_name() {
    type Damage = fn(&mut Results);
    let damages: [(&str, Damage); 4] = [
        ("cost of \"naive\" with seed 2 holds 1e308", |r| r.records[9].run.cost = Some(1e308)),
        ("trace of", |results| results.records[0].run.trace[1].seconds = -1e308),
        ("load of", |results| results.records[0].lifetime.as_mut().unwrap().load[1] = 1e101),
        ("a position", |results| results.map.as_mut().unwrap().positions[8].x = 1e308),
    ];
    for (place, damage) in damages {
        let mut results = sweep(&["naive"], varied);
        damage(&mut results);
        let error = Section::new(&results, &Options::default(), "").unwrap_err().to_string();
        assert!(error.contains(place), "{error}");
    }
}

#[test]
fn long_labels_wrap_and_markup_stays_text() {
    let mut options = Options::default();
    let label =
        "</text><script>alert(1)</script> & a-name-far-too-long-for-one-line-of-any-narrow-column";
    for name in ["naive", "gap", "network.radius", "cost"] {
        options.labels.insert(name.to_owned(), label.to_owned());
    }
    let section = Section::new(&sweep(&["naive", "../<i>"], varied), &options, "").unwrap();
    assert!(
        section
            .figures
            .iter()
            .all(|figure| check(figure) > 3.0 && !figure.name.contains(['/', '.']))
    );
    options.dots_per_inch = 36;
    let files = joinbench_plots::report(label, &[section], &options).unwrap();
    let page = String::from_utf8_lossy(&files.last().unwrap().bytes);
    assert!(page.contains("alert(1)") && !page.contains("<script") && !page.contains("<i>"));
}

#[test]
fn a_pdf_is_vector_with_its_font_embedded() {
    let figure = &figures(&sweep(&["naive"], varied), &Options::default())[0];
    let [pdf, png, ..] = figure.files(100).unwrap();
    let pdf = String::from_utf8_lossy(&pdf.bytes);
    assert!(
        pdf.contains("/FontFile2") && !pdf.contains("/Type3") && !pdf.contains("/Subtype/Image")
    );
    let png = png::Decoder::new(std::io::Cursor::new(png.bytes)).read_info().unwrap();
    assert_eq!(png.info().width, 714);
}

#[test]
fn a_map_of_a_million_nodes_stays_small() {
    let mut results = sweep(&["naive"], varied);
    results.map = Some(map(1_000_000));
    assert!(figures(&results, &Options::default()).iter().all(|figure| figure.svg.len() < 1 << 20));
}

#[test]
fn a_trend_needs_only_one_point() {
    let trend = |points| {
        let panels = [("small".to_owned(), vec![("graph-dp".to_owned(), points)])];
        joinbench_plots::trend("history", "Run", "Time (s)", Scale::Log, &panels).unwrap()
    };
    let figure = trend(vec![joinbench_geometry::Point::new(1.0, 0.25)]).unwrap();
    assert!(check(&figure) > 7.0 && figure.csv.ends_with(b"small,graph-dp,1.0,0.25\n"));
    assert!(trend(Vec::new()).is_none());
}
