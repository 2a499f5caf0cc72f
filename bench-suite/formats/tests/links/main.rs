mod forms;
mod refusals;

use std::fs;

use joinbench_formats::LinkQuality::{Etx, Ratio};
use joinbench_formats::{
    FormatError, LoadedDeployment, measured_network, read_deployment, read_scenario,
};
use joinbench_model::{Routing, Scenario};

const SCENARIO: &str = r#"
[network]
links = "links"
memory = 10
[query]
sink = { node = "a" }
selectivity = 0.1
r = { nodes = ["b"], tuples = 10, window = 1 }
s = { nodes = ["c"], tuples = 10, window = 1 }
"#;
const TABLE: &str = "src,dst,pdr\nb,a,0.5\na,b,0.8\nb,c,1\nc,b,1\na,c,0.9\nc,a,0\nc,c,1\n";

fn load(
    files: &[(&str, &[u8])],
    set: &[&str],
) -> Result<(Scenario, LoadedDeployment), FormatError> {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files.iter().chain([&("scenario.toml", SCENARIO.as_bytes())]) {
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    let set: Vec<String> = set.iter().map(|setting| format!("network.{setting}")).collect();
    let mut scenario = read_scenario(Some(&folder.path().join("scenario.toml")), &set)?;
    read_deployment(&mut scenario).map(|loaded| (scenario, loaded))
}

fn read(text: &str, set: &[&str]) -> LoadedDeployment {
    load(&[("links", text.as_bytes())], set).unwrap_or_else(|error| panic!("{text}\n{error}")).1
}

/// Such as `b-a 2.5`, in the order of the nodes.
fn costs(loaded: &LoadedDeployment) -> String {
    let ids = &loaded.deployment.ids;
    let links = loaded.deployment.links.iter().flatten();
    let show = |[a, b]: [usize; 2], cost| format!("{}-{} {cost}", ids[a], ids[b]);
    links.map(|link| show(link.ends, link.cost)).collect::<Vec<_>>().join(", ")
}

fn assert_fault(error: FormatError, line: usize, cause: &str) {
    let is_right = error.line == Some(line) && error.message.contains(cause);
    assert!(is_right && error.file.is_some(), "line {line}, {cause}: {error}");
}

fn has_notice(loaded: &LoadedDeployment, words: &str) -> bool {
    loaded.notices.iter().any(|notice| notice.contains(words))
}

#[test]
fn an_etx_halfway_between_two_costs_rounds_up() {
    // OLSR counts in 1/1024, so one ETX in eight is such a tie. This one is 152.5/128.
    assert_eq!(costs(&read("src,dst,etx\na,b,1.19140625\n", &[])), "a-b 1.1953125");
}

#[test]
fn positions_order_the_nodes_and_what_is_left_out_is_counted() {
    let links = format!("{TABLE}a,z,1\nz,a,1\nb,y,\n");
    let files = [("links", links.as_bytes()), ("at", b"id,x,y\na,0,0\nb,1,0\nc,2,0\nd,3,0\n")];
    let (scenario, loaded) = load(&files, &["file=at"]).unwrap();
    assert_eq!(scenario.network.routing, Routing::Etx);
    assert_eq!((costs(&loaded).as_str(), loaded.deployment.ids.len()), ("a-b 2.5, b-c 1", 4));
    assert_eq!(loaded.delivery_ratios[..3], [(0, 1, 0.8), (1, 0, 0.5), (0, 2, 0.9)]);
    assert_eq!(loaded.link_layout.map(|layout| layout.one_way), Some(1));
    assert!(loaded.notices[0].ends_with("1, the first being line 11"));
    assert!(loaded.notices[1].ends_with("1, the first being \"z\""));
}

#[test]
fn ids_saved_as_floats_are_the_same_nodes() {
    let links = "src,dst,pdr\n1.0,2,1\n2.0,1,1\n";
    assert_eq!(costs(&read(links, &[])), "1-2 1");
    assert_eq!(costs(&read("from,to,etx\n1.0,1.1,2\n", &[])), "1.0-1.1 2");
    let files =
        [("links", links), ("at", "id,x,y\n1.0,0,0\n2,1,0\n"), ("own", "id,memory\n2.0,5\n")];
    let files = files.map(|(name, text)| (name, text.as_bytes()));
    let loaded = load(&files, &["file=at", "resources=own"]).unwrap().1;
    assert_eq!(
        (costs(&loaded).as_str(), loaded.deployment.resources[1].memory),
        ("1.0-2 1", Some(5))
    );
}

#[test]
fn spellings_of_one_id_are_one_node_unless_the_positions_list_both() {
    let padded = "src,dst,pdr\n07,8,0.5\n08,7,0.8\n";
    let loaded = read(padded, &[]);
    assert!(costs(&loaded) == "7-8 2.5" && has_notice(&loaded, "\"8\" and \"08\""));
    let macs = read("src,dst,pdr\n0A:1F,0b:2e,0.5\n0B:2E,0a:1f,0.8\n", &[]);
    assert_eq!(costs(&macs), "0A:1F-0b:2e 2.5");
    let letters = read("src,dst,etx\na,A,2\n", &[]);
    assert!(costs(&letters) == "a-A 2" && has_notice(&letters, "separate nodes"));
    let with = |links: &str, at: &str| {
        let files = [("links", links), ("at", at), ("own", "id,memory\n008,5\n")];
        let files = files.map(|(name, text)| (name, text.as_bytes()));
        load(&files, &["file=at", "resources=own"]).unwrap().1
    };
    let placed = with(padded, "id,x,y\n7,0,0\n08,1,0\n");
    assert_eq!((&*costs(&placed), placed.deployment.resources[1].memory), ("7-08 2.5", Some(5)));
    let apart = with("src,dst,etx\n07,8,2\n7,8,3\n", "id,x,y\n7,0,0\n07,0,1\n8,1,0\n");
    assert!(costs(&apart) == "7-8 3, 07-8 2" && has_notice(&apart, "separate nodes"));
}

#[test]
fn links_that_are_mostly_one_way_name_the_remedy() {
    let table = "src,dst,pdr\na,b,0.8\nb,a,0.5\nb,c,0.5\nc,d,1\n";
    let warning = read(table, &[]).link_layout.unwrap().warning().unwrap();
    assert!(warning.contains("2 of 3") && warning.contains("network.symmetric=true"));
    assert_eq!(costs(&read(table, &["symmetric=true"])), "a-b 2.5, b-c 4, c-d 1");
    let once = load(&[("links", b"a b 1\nb c 1\n")], &["symmetric=false"]).unwrap_err();
    assert!(once.message.contains("each direction"));
}

#[test]
fn measurements_in_memory_follow_the_rules_of_files() {
    let rows = TABLE.lines().skip(1).map(|row| row.split(',').collect::<Vec<_>>());
    let heard = rows.map(|row| (row[0], row[1], Ratio(row[2].parse().unwrap())));
    assert_eq!(
        measured_network(heard, None, None).unwrap().deployment,
        read(TABLE, &[]).deployment
    );
    // Enough repeats to be merged several times on the way.
    let samples = (0..5000).map(|at| ("a", "b", Ratio([0.25, 0.75][at % 2])));
    assert_eq!(costs(&measured_network(samples, None, Some(true)).unwrap()), "a-b 4");
    for bad in [Ratio(f64::NAN), Etx(f64::NAN), Ratio(-0.1), Ratio(85.0), Etx(0.5), Etx(2.0)] {
        let error = measured_network([("a", "b", Ratio(1.0)), ("b", "c", bad)], None, None);
        assert!(error.unwrap_err().message.starts_with("the link from \"b\" to \"c\""), "{bad:?}");
    }
}

#[test]
fn resources_belong_to_their_nodes() {
    let with = |text: &str| {
        load(&[("links", TABLE.as_bytes()), ("own", text.as_bytes())], &["resources=own"])
    };
    let loaded = with("Battery (J);Node;memory\n2,5;c;\n;b;0\n1;z;1\n").unwrap().1;
    let own: Vec<_> =
        loaded.deployment.resources.iter().map(|own| (own.memory, own.battery)).collect();
    assert_eq!(own, [(Some(0), None), (None, None), (None, Some(2.5))]);
    assert!(loaded.notices[0].contains("\"z\" on line 4"));
    for (text, line, cause) in [
        ("a,5\n", 1, "header"),
        ("id,battery (mAh)\na,5\n", 1, "joules"),
        ("id,memory,battery\n,tuples,mAh\na,5,2400\n", 1, "mAh"),
        ("id memory battery\n- [kB] [J]\na 5 2400\n", 1, "kB"),
        ("id,memory\na,5\nb,1.5\n", 3, "whole number"),
        ("id,battery\na,0\n", 2, "above zero"),
        ("id,memory\na,5\na,6\n", 3, "repeated from line 2"),
    ] {
        assert_fault(with(text).expect_err(text), line, cause);
    }
}

#[test]
fn a_name_beats_a_row_index() {
    let memories = |own: &str| {
        let files = [("links", &b"src,dst,etx\n1,2,1\n"[..]), ("own", own.as_bytes())];
        let own = load(&files, &["resources=own"]).unwrap().1.deployment.resources;
        [own[0].memory, own[1].memory].map(Option::unwrap)
    };
    for own in [
        ",name,memory\n0,1,5\n1,2,6\n",
        "No,label,memory\n1,2,6\n2,1,5\n",
        "index,name,memory,battery\n,,tuples,J\n1,hall,5,\n2,roof,6,\n",
    ] {
        assert_eq!(memories(own), [5, 6], "{own}");
    }
}

#[test]
fn shadowing_replaces_the_built_in_disk() {
    let set = ["network.shadowing.sigma=2", "network.nodes=5"].map(String::from);
    let mut scenario = read_scenario(None, &set).unwrap();
    let loaded = read_deployment(&mut scenario).unwrap();
    assert_eq!((scenario.network.routing, scenario.network.radius), (Routing::Etx, 0.0));
    assert_eq!(loaded.notices, ["network.shadowing takes the place of network.radius"]);
}
