use std::fs;
use std::io::Write;

use joinbench_formats::{FormatError, LoadedDeployment, read_deployment, read_scenario};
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

#[test]
fn every_format_gives_the_same_links() {
    let edge = |from, to, ratio| {
        format!("<edge><source>{from}</source><dest>x<radio>{to}</radio>{ratio}</dest></edge>")
    };
    let edges = [
        ("b", "a", "<ratio>0.5</ratio>"),
        ("a", "b", "<ratio>0.8</ratio>"),
        ("b", "c", ""),
        ("c", "b", ""),
    ];
    let edges = edges.map(|(from, to, ratio)| edge(from, to, ratio)).concat();
    let cooja = format!(
        "<simconf><simulation><radiomedium>a.DirectedGraphMedium{edges}</radiomedium></simulation></simconf>"
    );
    let netjson = r#"{"type": "NetworkGraph", "metric": "etx", "nodes": [{"id": "c"}], "links": [
        {"source": "b", "target": "a", "cost": 2.5},
        {"source": "b", "target": "c", "cost": 1}, {"source": "c", "target": "b", "cost": 1}]}"#;
    for (text, columns) in [
        (TABLE, None),
        ("b a 0.5\na b 0.8\nb c 1\nc b 1\n", None),
        ("b a 0.5\na b 0.8\n a c \nb c 1\nc b 1\n", None),
        ("Links\n\nPRR;Receiver ID;Sender ID\n0,5;a;b\n0,8;b;a\n1;c;b\n1;b;c\n", None),
        ("src,dst,pdr_26,pdr\nb,a,1,.5\na,b,1,.8\nb,c,0,1\nc,b,0,1\n", None),
        ("from,to,etx\nb,a,2.5\nc,b,1\n", None),
        ("7,b,a,50\n7,a,b,80%\n7,b,c,100\n7,c,b,100\n", Some("link_columns=_,src,dst,percent")),
        ("q,u,v\n.5,b,a\n.8,a,b\n1,b,c\n1,c,b\n", Some("link_columns=src=u,dst=v,pdr=q")),
        (&cooja, None),
        (netjson, None),
    ] {
        assert_eq!(costs(&read(text, columns.as_slice())), "b-a 2.5, b-c 1", "{text}");
    }
}

#[test]
fn an_etx_halfway_between_two_costs_rounds_up() {
    // OLSR counts in 1/1024, so one ETX in eight is such a tie. This one is 152.5/128.
    assert_eq!(costs(&read("src,dst,etx\na,b,1.19140625\n", &[])), "a-b 1.1953125");
}

#[test]
fn a_k7_link_is_the_mean_over_the_channels_of_its_means() {
    // a→b: ((1 + 0.6)/2 + 0)/2 = 0.4. b→a: ((1 + 0.5)/2 + 0.5)/2 = 0.625.
    let trace = "{\"channels\": [11, 12]}\ndatetime,src,dst,channel,mean_rssi,pdr\n\
        t,a,b,11,-70,1\nt,a,b,11,-70,0.6\nt,a,b,26,-70,1\nt,b,a,11,-70,1\nt,b,a,,-70,0.5\n";
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    packer.write_all(trace.as_bytes()).unwrap();
    let packed = load(&[("t.k7.gz", &packer.finish().unwrap())], &["links=t.k7.gz"]).unwrap().1;
    for loaded in [read(trace, &[]), packed] {
        assert_eq!(costs(&loaded), "a-b 4");
        assert!(loaded.notices[0].ends_with("1, the first being line 5"), "{:?}", loaded.notices);
    }
}

#[test]
fn positions_order_the_nodes_and_what_is_left_out_is_counted() {
    let links = format!("{TABLE}a,z,1\nz,a,1\nb,y,\n");
    let files = [("links", links.as_bytes()), ("at", b"id,x,y\na,0,0\nb,1,0\nc,2,0\nd,3,0\n")];
    let (scenario, loaded) = load(&files, &["file=at"]).unwrap();
    assert_eq!(scenario.network.routing, Routing::Etx);
    assert_eq!((costs(&loaded).as_str(), loaded.deployment.ids.len()), ("a-b 2.5, b-c 1", 4));
    assert_eq!(loaded.link_layout.map(|layout| layout.one_way), Some(1));
    assert!(loaded.notices[0].ends_with("1, the first being line 11"));
    assert!(loaded.notices[1].ends_with("1, such as \"z\""));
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
fn doubtful_links_are_refused_with_their_line() {
    let graph = |metric, cost| {
        format!(
            "{{\"type\": \"NetworkGraph\",\n\"metric\": {metric},\n\"links\": [{{\"source\": 1, \"target\": 2, \"cost\": {cost}}}]}}"
        )
    };
    for (text, line, cause) in [
        ("src,dst,pdr\na,b,1\nb,a,85\n", 3, "src,dst,percent"),
        ("src,dst,pdr\na,b,1%\nb,a,1%\n", 2, "is a percentage"),
        ("src,dst,PDR (%)\na,b,1\nb,a,1\n", 1, "percentages"),
        ("a b 1\nb a -0.5\n", 2, "outside 0 to 1"),
        ("a b 1\nb a 1\na b 0\n", 3, "repeated from line 1"),
        ("src,dst,pdr,prr\na,b,1,1\n", 1, "ambiguous"),
        ("src,dst,rssi\na,b,-70\n", 1, "ambiguous"),
        ("1 2 1 0.5\n2 1 1 0.5\n", 1, "ambiguous"),
        ("src,dst,pdr\na,b,0,5\nb,a,0,5\n", 2, "4 cells"),
        ("src,dst,pdr\na,b,1\nb;c;1\nb,a,1\nc,b,1\n", 3, "not a sender"),
        (&graph("\"hop\"", 1.0), 2, "only ETX"),
        (&graph("\"ETX\"", 0.5), 3, "below 1"),
    ] {
        assert_fault(load(&[("links", text.as_bytes())], &[]).expect_err(text), line, cause);
    }
    let fault = |text: &str, set| load(&[("links", text.as_bytes())], set).unwrap_err().to_string();
    assert!(fault("a b 1\nb c 1\n", &[]).contains("each direction"));
    assert!(fault(TABLE, &["radius=2"]).contains("no radius"));
    assert!(fault(TABLE, &["nodes=2"]).contains("generated field"));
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
        ("id,memory\na,5\nb,1.5\n", 3, "whole number"),
        ("id,battery\na,0\n", 2, "above zero"),
        ("id,memory\na,5\na,6\n", 3, "repeated from line 2"),
    ] {
        assert_fault(with(text).expect_err(text), line, cause);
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
