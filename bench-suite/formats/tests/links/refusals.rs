//! Files that must not be read as they stand, and what the user is told.

use joinbench_formats::read_positions;

use super::forms::guess;
use super::*;

fn refusal(text: &str, set: &[&str]) -> FormatError {
    load(&[("links", text.as_bytes())], set).expect_err(text)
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
        ("a b 1\nb a -0.5\n", 2, "outside 0 to 1"),
        ("src,dst,pdr,prr\na,b,1,1\n", 1, "ambiguous"),
        ("src,dst,rssi\na,b,-70\n", 1, "ambiguous"),
        ("1 2 1 0.5\n2 1 1 0.5\n", 1, "ambiguous"),
        ("mote,parent,tx,rx,etx\n1,2,139,100,1.4\n2,3,164,139,1.2\n", 1, "a sender and a receiver"),
        ("tx,rx,mote,parent,etx\n139,100,1,2,1.4\n", 1, "a sender and a receiver"),
        ("node,neighbor,tx,rx\n1,2,139,100\n", 1, "ambiguous"),
        ("src,dst,sent,received\na,b,10,9\nb,a,10,20\n", 3, "20 frames cannot be received"),
        ("src,dst,pdr\na,b,0,5\nb,a,0,5\n", 2, "4 cells"),
        ("src,dst,pdr\na,b,1\nb;c;1\nb,a,1\nc,b,1\n", 3, "not a sender"),
        ("1 2 {'weight': 0.5}\n", 1, "pdr=NAME"),
        (",a,b\na,0,12\nb,12,0\n", 2, "another measure"),
        (&graph("\"hop\"", 1.0), 2, "only ETX"),
        (&graph("\"ETX\"", -1.0), 3, "below 1"),
    ] {
        assert_fault(refusal(text, &[]), line, cause);
    }
    assert!(refusal(TABLE, &["radius=2"]).message.contains("no radius"));
    assert!(refusal(TABLE, &["nodes=2"]).message.contains("generated field"));
}

#[test]
fn percent_is_offered_only_for_a_column_of_percentages() {
    for (text, set) in [
        ("src,dst,pdr\na,b,1.2\nb,a,0.9\nb,c,0.9\n", None),
        ("src,dst,sent,received\na,b,100,90\nb,a,100,80\n", Some("link_columns=src,dst,pdr")),
        ("src,dst,loss\na,b,71\nb,a,74\n", None),
        ("a b 1.4\nb a 2.5\n", None),
    ] {
        assert!(!refusal(text, set.as_slice()).message.contains("percent"), "{text}");
    }
}

#[test]
fn links_are_never_taken_for_positions() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for text in ["1 2 {'prr': 0.9}\n2 3 {'prr': 0.8}\n", "src,dst,pdr,lat,lon\na,b,1,47.1,8.5\n"] {
        fs::write(&file, text).unwrap();
        assert!(read_positions(file.path(), None).unwrap_err().message.contains("network.links"));
    }
    for text in ["1 2 0.9\n2 3 0.8\n3 4 0.7\n", "1 2\n1 3\n2 3\n3 4\n"] {
        assert!(guess(text).unwrap_err().message.contains("edge list or positions"), "{text}");
    }
    for text in ["id,x,y,tx,rx,pdr\n1,0,0,10,9,.9\n2,1,0,10,8,.8\n", "0 0\n0 1\n1 0\n1 1\n"] {
        assert!(guess(text).unwrap().layout.is_some(), "{text}");
    }
}

#[test]
fn the_general_refusal_shows_the_first_row_and_the_forms_that_are_read() {
    for (text, shown, hint) in [
        ("gain 1 2 -71.0\ngain 2 1 -74.0\n", r#"["gain", "1", "2", "-71.0"]"#, "dB"),
        ("1 2 -71\n2 1 -74\n2 3 -80\n", r#"["1", "2", "-71"]"#, "dB"),
        ("id,place\n1,\"3.5 4.5\"\n2,\"1.5 2.5\"\n", r#"["1", "3.5 4.5"]"#, "cell of its own"),
        ("id,x,y\n1,(3.5,4.5)\n2,(1.5,2.5)\n", r#"["1", "(3.5", "4.5)"]"#, "brackets"),
        ("time src dst pdr\n2023-03-04 10:00 1 2 0.9\n", r#""2023-03-04", "10:00""#, "timestamp"),
        (
            "time id x y note\n2023-03-04 10:00 1 2.5 3 ok\n",
            r#""2023-03-04", "10:00""#,
            "timestamp",
        ),
        ("<?xml version='1.0'?><graphml/>", "<graphml/>", "GraphML"),
        (r#"[{"from": 1, "to": 2}]"#, "from", "src,dst,pdr"),
    ] {
        let error = guess(text).expect_err(text);
        assert!(error.message.contains(shown) && error.to_string().contains(hint), "{error}");
        assert!(!["GeoJSON", "Cooja", "mobility"].iter().any(|name| error.message.contains(name)));
    }
}
