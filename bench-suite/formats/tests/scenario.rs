use std::fs;
use std::path::Path;

use joinbench_formats::{FormatError, locate_key, read_deployment, read_scenario};
use joinbench_geometry::Point;
use joinbench_model::scenario::Place;
use joinbench_model::{Routing, Scenario};

const SCENARIO: &str = r#"[network]
file = "motes.txt"
radius = 1.5
memory = 300

[query]
sink = [2, 0]
selectivity = 1e-4
r = { center = [0, 0], tuples = 80, window = 10 }
s = { center = [1, 0], tuples = 80, window = 10 }
"#;

fn read(path: Option<&Path>, overrides: &[&str]) -> Result<Scenario, FormatError> {
    read_scenario(path, &overrides.iter().map(|&text| text.to_owned()).collect::<Vec<_>>())
}

fn read_text(text: &str, overrides: &[&str]) -> Result<Scenario, FormatError> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scenario.toml");
    fs::write(&path, text).unwrap();
    read(Some(&path), overrides)
}

fn refusal(overrides: &[&str]) -> String {
    read(None, overrides).unwrap_err().to_string()
}

#[test]
fn the_built_in_scenario_is_the_default() {
    assert_eq!(read(None, &[]).unwrap(), Scenario::default());
}

#[test]
fn overrides_take_toml_values_and_bare_words() {
    let overrides = [
        "network.routing=Shortest",
        "network.nodes=1e3",
        "network.radius = \"2\"",
        "query.selectivity=.5",
        "query.s.center=[9.5,1]",
        "query.sink.node=17",
    ];
    let scenario = read(None, &overrides).unwrap();
    assert_eq!(scenario.network.routing, Routing::Shortest);
    assert_eq!(scenario.network.nodes, Some(1000));
    assert_eq!((scenario.network.radius, scenario.query.selectivity), (2.0, 0.5));
    assert_eq!(scenario.query.s.center, Place::Point(Point::new(9.5, 1.0)));
    assert_eq!(scenario.query.sink, Place::Node { node: "17".into() });
}

#[test]
fn listed_sources_that_move_to_a_random_place_keep_their_number() {
    let listed = SCENARIO.replace("center = [0, 0]", "nodes = [3, 4]");
    let scenario = read_text(&listed, &["query.r.center=Random"]).unwrap();
    let table = &scenario.query.r;
    assert_eq!((&table.center, table.sources, &table.nodes), (&Place::Random, Some(2), &None));
    let saved = toml::to_string(&scenario).unwrap();
    assert_eq!(read_text(&saved, &[]).unwrap().query, scenario.query);
    assert_eq!(read(None, &["query.r.sources=5"]).unwrap().query.r.radius, 0.0);
    assert!(refusal(&["query.sink=anywhere"]).contains("\"random\""));
}

#[test]
fn a_built_in_link_table_is_found_from_any_folder() {
    let links = SCENARIO.replace("file = \"motes.txt\"", "links = \"suite:grenoble.csv\"");
    let loaded = read_deployment(&mut read_text(&links, &[]).unwrap()).unwrap().deployment;
    let usable = loaded.links.iter().flatten().filter(|link| link.cost <= 4.0);
    assert_eq!((loaded.ids.len(), usable.count()), (50, 157));
    let unknown = read(Some(Path::new("suite:nothing")), &[]).unwrap_err();
    assert!(unknown.to_string().contains("suite list"), "{unknown}");
}

#[test]
fn a_file_replaces_the_built_in_field() {
    let scenario = read(None, &["network.file=a.csv", "network.columns=id,lat,lon"]).unwrap();
    assert_eq!(scenario.network.file.as_deref(), Some(Path::new("a.csv")));
    assert_eq!(scenario.network.columns.as_deref(), Some("id,lat,lon"));
    assert_eq!(scenario.network.nodes, None);
}

#[test]
fn a_file_and_a_field_together_are_refused() {
    let both = SCENARIO.replace("radius = 1.5", "nodes = 50\nradius = 1.5");
    let error = read_text(&both, &[]).unwrap_err();
    assert_eq!((error.key.as_deref(), error.line), (Some("network.nodes"), Some(3)));
    assert!(read_text(SCENARIO, &["network.area=[1,1]"]).is_err());
    assert!(read(None, &["network.nodes=5", "network.file=a.csv"]).is_err());
    assert!(read(None, &["network.file=a.csv", "network.nodes=5"]).is_err());
    assert!(refusal(&["network.columns=x,y"]).contains("network.file"));
}

#[test]
fn paths_start_from_the_scenario() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scenario.toml");
    fs::write(&path, SCENARIO).unwrap();
    fs::write(folder.path().join("motes.txt"), "0 0\n1 0\n2 0\n").unwrap();
    let mut scenario = read(Some(&path), &[]).unwrap();
    assert_eq!(read_deployment(&mut scenario).unwrap().deployment.ids, ["0", "1", "2"]);
}

#[test]
fn unknown_names_suggest_the_nearest() {
    let error = read_text(&SCENARIO.replace("radius", "raduis"), &[]).unwrap_err();
    assert_eq!((error.key.as_deref(), error.line), (Some("network.raduis"), Some(3)));
    assert!(error.message.contains(r#"did you mean "radius"?"#), "{error}");
    assert!(refusal(&["netwrok.radius=1"]).contains(r#"did you mean "network"?"#));
    assert!(refusal(&["network.routing=shortets"]).contains(r#"did you mean "shortest"?"#));
    assert!(refusal(&["query.r.centre=[0,0]"]).contains(r#"did you mean "center"?"#));
}

#[test]
fn bad_values_name_their_key() {
    for setting in [
        "network.radius=0",
        "network.radius=nan",
        "network.radius=wide",
        "network.radius=0,15",
        "network.nodes=-3",
        "network.nodes=2.5",
        "network.nodes=1e12",
        "network.area=[1,2,3]",
        "network.area=[1,",
        "query.selectivity=1.5",
        "query.sink=[1,2,3]",
        "query.r=[[0,0],1,80,10]",
        "query.r.tuples=0",
    ] {
        let key = setting.split_once('=').unwrap().0;
        let message = refusal(&[setting]);
        assert!(message.starts_with(key), "{setting}: {message}");
    }
    assert!(refusal(&["radius"]).contains("KEY=VALUE"));
}

#[test]
fn a_fault_in_an_override_is_not_blamed_on_the_file() {
    assert_eq!(read_text(SCENARIO, &["network.radius=0"]).unwrap_err().file, None);
}

#[test]
fn missing_keys_and_broken_syntax_give_the_line() {
    let error = read_text(&SCENARIO.replace("selectivity = 1e-4\n", ""), &[]).unwrap_err();
    assert_eq!((error.key.as_deref(), error.line), (Some("query.selectivity"), Some(6)));
    assert_eq!(read_text(&SCENARIO.replace("1.5", "1,5"), &[]).unwrap_err().line, Some(3));
}

#[test]
fn deep_nesting_and_newer_formats_are_refused() {
    assert!(read_text(&format!("a = {}", "[".repeat(100_000)), &[]).is_err());
    assert!(read_text(&format!("{}b = 1", "a.".repeat(100_000)), &[]).is_err());
    assert!(read(None, &[&format!("{}b=1", "a.".repeat(100_000))]).is_err());
    assert!(read_text(&format!("format = 1\n{SCENARIO}"), &[]).is_ok());
    let error = read_text(&format!("format = 2\n{SCENARIO}"), &[]).unwrap_err();
    assert!(error.message.contains("newer joinbench"));
}

#[test]
fn ids_keep_their_spelling() {
    let node = |id: &str| Place::Node { node: id.into() };
    assert_eq!(read(None, &["query.sink.node=0x1F"]).unwrap().query.sink, node("0x1F"));
    let scenario = read_text(&SCENARIO.replace("[2, 0]", "{ node = 17 }"), &[]).unwrap();
    assert_eq!(scenario.query.sink, node("17"));
}

#[test]
fn keys_in_lists_and_with_dots_of_their_own_are_located() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("experiment.toml");
    fs::write(&path, "[sweep]\n\"a.b\" = 1\n[[case]]\nc = 1\n[[case]]\n\nc.d = 2\n").unwrap();
    let line = |key: &str| locate_key(FormatError::new("bad").at_key(key), &path).line;
    assert_eq!([line("sweep.a.b"), line("case[1].c.d"), line("case[1].e")], [2, 7, 5].map(Some));
}

#[test]
fn places_in_degrees_are_projected_with_the_nodes() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("poles.csv");
    fs::write(&file, "lat,lon\n42.37,-71.11\n42.38,-71.12\n").unwrap();
    let file = format!("network.file={}", file.display());
    let places = [&file, "query.sink={lat=42.38,lon=-71.12}", "query.r.center=[-71.11,42.37]"];
    let mut scenario = read(None, &places).unwrap();
    let loaded = read_deployment(&mut scenario).unwrap();
    assert_eq!(scenario.query.sink, Place::Point(loaded.deployment.positions[1]));
    assert!(loaded.notices.concat().ends_with("write { lat = 42.37, lon = -71.11 }"));
}

#[test]
fn what_readings_measure_may_be_left_out() {
    let bare = SCENARIO.replace("selectivity = 1e-4\n", "").replace(" tuples = 80,", "");
    assert!(read_text(&bare, &[]).is_err());
    assert!(read_text(&bare, &["readings.file=r.csv", "readings.predicate=equal"]).is_ok());
}
