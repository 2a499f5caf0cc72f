//! What a style sheet changes.

use joinbench_plots::{Font, Options, figure, table};
use serde_json::{Value, json};

use crate::figures::{has_text, rekeyed};
use crate::gaps::bounded;
use crate::layout::{check, figures};

fn styled(sheet: Value) -> Options {
    let mut options = Options::default();
    options.style = serde_json::from_value(sheet).unwrap();
    options
}

#[test]
fn colours_labels_and_hidden_lines_follow_the_sheet() {
    let results = rekeyed(bounded(), "network.routing", ["gpsr", "rpl", "etx"].map(Value::from));
    let options = styled(json!({
        "hide": ["floor"],
        "labels": { "gpsr": "GPSR", "bound": "lower bound", "network": { "routing": "Protocol" } },
        "planners": { "Split": { "color": "#1a2", "marker": "star", "line": "dotted" } },
    }));
    let cost = figure(&results, &options, "cost-vs-selectivity").unwrap();
    assert!(cost.svg.contains("#11AA22") && !cost.svg.contains("#EE7733"));
    assert!(has_text(&cost, "Protocol = GPSR") && has_text(&cost, "lower bound"));
    assert!(!has_text(&cost, "floor"));
    let table = table(&results, &options, "references").unwrap();
    assert!(table.for_reading(&options).markdown().starts_with("| Protocol | Join selectivity |"));
    assert!(table.for_reading(&options).markdown().contains("| GPSR |"));
    assert!(String::from_utf8(table.csv().unwrap()).unwrap().contains("\ngpsr,"));
}

#[test]
fn a_figure_has_the_height_that_the_sheet_gives_it() {
    let options =
        styled(json!({ "height": 300, "heights": { "gap-vs-runtime": 130, "maps": 150 } }));
    for (name, height) in
        [("gap-vs-runtime", 130), ("gap-by-planner", 300), ("cost-vs-radius", 300)]
    {
        let figure = figure(&bounded(), &options, name).unwrap();
        check(&figure);
        assert!(
            figure.svg.contains(&format!(" height=\"{height}.000pt\"")),
            "{}",
            &figure.svg[..99]
        );
    }
    check(&figure(&bounded(), &options, "maps").unwrap());
}

#[test]
fn another_font_is_measured_and_embedded() {
    let options = styled(json!({ "font": "serif", "font_size": 10 }));
    assert_eq!(options.style.font, Font::from_bytes(dejavu::serif::regular().to_vec()).unwrap());
    let figures = figures(&bounded(), &options);
    let widths = [252.0 / 72.27, 516.0 / 72.27];
    assert!(
        figures.iter().map(check).all(|it| widths.iter().any(|width| (it - width).abs() < 1e-3))
    );
    assert!(String::from_utf8_lossy(&figures[0].pdf(&options).unwrap()).contains("DejaVuSerif"));
    assert!(Font::from_bytes(b"not a font".to_vec()).is_err());
}
