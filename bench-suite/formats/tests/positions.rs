use std::fs;

use joinbench_formats::{FormatError, LatLon, LoadedDeployment, read_positions};
use joinbench_geometry::Point;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

const POSITIONS: [Point; 3] =
    [Point::new(0.5, 1200.25), Point::new(-3.5, 4.0), Point::new(7.0, 8.125)];

fn read_bytes(bytes: &[u8], columns: Option<&str>) -> Result<LoadedDeployment, FormatError> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("nodes");
    fs::write(&path, bytes).unwrap();
    read_positions(&path, columns)
}

fn read_as(text: &str, columns: Option<&str>) -> LoadedDeployment {
    read_bytes(text.as_bytes(), columns).unwrap_or_else(|error| panic!("{text}\n{error}"))
}

fn read(text: &str) -> LoadedDeployment {
    read_as(text, None)
}

fn assert_nodes(text: &str, ids: [&str; 3]) {
    let deployment = read(text).deployment;
    assert_eq!(deployment.positions, POSITIONS, "{text}");
    assert_eq!(deployment.ids, ids, "{text}");
}

fn assert_refused(text: &str, line: usize, cause: &str) {
    let Err(error) = read_bytes(text.as_bytes(), None) else { panic!("accepted:\n{text}") };
    assert!(error.file.is_some());
    assert!(error.line == Some(line) && error.message.contains(cause), "{text}\n{error}");
}

fn has_notice(loaded: &LoadedDeployment, words: &str) -> bool {
    loaded.notices.iter().any(|notice| notice.contains(words))
}

/// Every combination of layout, header, what stands above, and line end.
#[test]
fn tables_read_alike_however_they_are_saved() {
    let rows = [["1", "0.5", "1200.25"], ["2", "-3.5", "4"], ["3", "7", "8.125"]];
    let layouts = [(",", "."), (", ", "."), (";", "."), (";", ","), ("\t", "."), ("\t", ",")];
    let layouts = layouts.into_iter().chain([(" ", "."), ("    ", "."), (" ", ","), (" | ", ".")]);
    let headers = [
        None,
        Some(["id", "x", "y"]),
        Some(["Node ID", "X (m)", "Y (m)"]),
        Some(["# id", "pos_x", "pos_y"]),
        Some(["\"MOTE\"", "\"Easting\"", "\"Northing\""]),
    ];
    let tops = [
        "",
        "3\n",
        "# made in 2004, by 3 of us\n\n",
        "Sensor positions\n",
        "Positions of the 3 nodes in the lab, 2004\n\n",
        "Nodes: 3\n",
        "sep=;\n",
        "```text\n",
    ];
    for (separator, mark) in layouts {
        let body = rows.map(|row| row.map(|cell| cell.replace('.', mark)).join(separator));
        for (header, top) in headers.iter().flat_map(|header| tops.map(|top| (header, top))) {
            let header = header.map_or(String::new(), |names| names.join(separator) + "\n");
            for gap in ["\n", "\n  \n"] {
                let text = format!("{top}{header}{}", body.join(gap));
                for line_end in ["\n", "\r\n", "\r"] {
                    assert_nodes(&text.replace('\n', line_end), ["1", "2", "3"]);
                }
            }
        }
    }
}

#[test]
fn odd_tables_with_ids() {
    for text in [
        "y,note,x,id\n1200.25,\"a, \"\"b\"\"\nc\",0.5,1\n4,,-3.5,2\n8.125,2 3 4,7,3\n",
        "Report,,\n,,\nid,x,y,\n,m,m\n1,0.5,\"1,200.25\",\n2,\u{2212}3.5,4,\n3,7,8.125,\n,,\n",
        "id,x,y\n1,0.5,1200.25\n2,-3.5,4\nid,x,y\n3,7,8.125\nTotal,4,1212.375\n",
        "id;x;y\n1;0,5;1.200,25\n2;-3,5;4\n3;7;8,125\n",
        "id,x,y\n1,\"0,5\",\"1200,25\"\n2,\"-3,5\",4\n3,7,\"8,125\"\n",
        "| id | x | y |\n|---|---|---|\n| 1 | 0.5 | 1200.25 |\n| 2 | -3.5 | 4 |\n| 3 | 7 | 8.125 |",
        "id x y room\n1 0.5 1200.25 living room\n2 -3.5 4\n3 7 8.125 hall\n",
        "1 0.5 1200.25 # the sink, 1 of 3\n2 -3.5 4\n3 7 8.125\n",
        "1,0.5,1200.25 # the sink, 1 of 3\n2,-3.5,4\n3,7,8.125\n",
        "1\t\t0.5\t1200.25\n2\t-3.5\t4\n3\t\t7\t\t8.125\n",
        "1 0.5,1200.25\n2,-3.5 4\n3 7 8.125\n",
        "1 0.5, 1200.25\n2 -3.5, 4\n3 7, 8.125\n",
        "1,hall,0.5,1200.25\n2,hall,-3.5,4\n3,roof,7,8.125\n",
        ",x,y\n1,0.5,1200.25\n2,-3.5,4\n3,7,8.125\n",
        "#,x,y\n1,0.5,1200.25\n2,-3.5,4\n3,7,8.125\n",
        "# x y coordinates\n1 0.5 1200.25\n2 -3.5 4\n3 7 8.125\n",
        "X Y positions\n1 0.5 1200.25\n2 -3.5 4\n3 7 8.125\n",
        "query,id,x,y,then\nsum,1,0.5,1200.25,\nsum,2,-3.5,4,\nsum,3,7,8.125,mean\n",
        "# x y id\n0.5 1200.25 1\n-3.5 4 2\n7 8.125 3\n",
        "NAME : t\nDIMENSION : 3\nNODE_COORD_SECTION\n1 0.5 1200.25\n2 -3.5 4\n3 7 8.125\nEOF\n",
    ] {
        assert_nodes(text, ["1", "2", "3"]);
    }
    assert_eq!(read("a 10 20 0\nb 30 40 0\n").deployment.positions[1], Point::new(30.0, 40.0));
    assert_nodes("sink 0.5 1200.25\n1 -3.5 4\n2 7 8.125\n", ["sink", "1", "2"]);
    assert_nodes("007,0.5,1200.25\n1e5,-3.5,4\nb,7,8.125\n", ["007", "1e5", "b"]);
    assert_nodes("n 1  0.5  1200.25\nn 2  -3.5  4\nn 3  7  8.125\n", ["n 1", "n 2", "n 3"]);
    assert_nodes("n 1\t0.5\t1200.25\nn 2\t-3.5\t4\nn 3\t7\t8.125\n", ["n 1", "n 2", "n 3"]);
}

#[test]
fn rows_without_ids_are_numbered() {
    for text in [
        "0.5 1200.25\n-3.5 4\n7 8.125\n",
        "2\n0.5, 1200.25\n-3.5, 4\n7, 8.125\n",
        "0,5 1200,25\n-3,5 4\n7 8,125\n",
        "0,5;1200,25\n-3,5;4\n7;8,125\n",
        "Lab, Berkeley\n0.5,1200.25\n-3.5,4\n7,8.125\n",
        "x,y,NO\n0.5,1200.25,3\n-3.5,4,3\n7,8.125,3\n",
        "0.5,1200.25,n1\n-3.5,4,n2\n7,8.125,n3\n",
        "energy,Y,X\n1,1200.25,0.5\n2,4,-3.5\n3,8.125,7\n",
    ] {
        assert_nodes(text, ["0", "1", "2"]);
    }
}

#[test]
fn names_take_the_place_of_a_row_index_if_they_are_distinct() {
    let text = ",name,x,y\n0,1,0.5,1200.25\n1,2,-3.5,4\n2,3,7,8.125\n";
    assert_nodes(text, ["1", "2", "3"]);
    assert_nodes(&text.replace("2,3,7", "2,2,7"), ["0", "1", "2"]);
}

#[test]
fn byte_order_marks_choose_the_encoding() {
    let text = "\u{feff}id,x,y\né,0.5,1200.25\nb,-3.5,4\nc,7,8.125\n";
    let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
    for bytes in [text.as_bytes(), &little, &big] {
        let deployment = read_bytes(bytes, None).unwrap().deployment;
        assert_eq!((&*deployment.ids[0], &deployment.positions[..]), ("é", &POSITIONS[..]));
    }
    assert!(read_bytes(b"PK\x03\x04\0\0", None).unwrap_err().message.contains("not text"));
}

#[test]
fn z_is_dropped_with_a_notice_and_stacked_nodes_are_kept() {
    for text in ["id,x,y,z\na,1.5,2,0\nb,1.5,2,3\n", "1.5 2 0\n1.5 2 3\n", "a 1.5 2 0\nb 1.5 2 3"] {
        let loaded = read(text);
        assert_eq!(loaded.deployment.positions, [Point::new(1.5, 2.0); 2]);
        assert!(has_notice(&loaded, "z was dropped"), "{text}");
    }
}

#[test]
fn damaged_rows_are_refused_with_their_line() {
    for bad in ["NaN", "inf", "n/a", "", "#N/A", "about 3", "3-", "(3)", "1e999"] {
        for line in 1..=3 {
            let row = |at| format!("{at},{},{at}.5\n", if at == line { bad } else { "2.5" });
            let rows: String = (1..=3).map(row).collect();
            assert_refused(&rows, line, "x (column 2)");
            assert_refused(&format!("id,x,y\n{rows}"), line + 1, "x (column 2)");
        }
    }
    assert_refused("1 2.5\n2 3.5 4\n3 4.5 5\n", 1, "y (column 3) is missing");
    assert_refused("1,,\n2,3.5,4\n3,4.5,5\n4,1,1\n", 1, "missing");
    assert_refused("a,,\nb,3.5,4\nc,4.5,5\n", 1, "missing");
    assert_refused("a\nb 3.5 4\nc\nd 4.5 5\n", 3, "missing");
    assert_refused("a,none,abc\nb,3.5,4\nc,4.5,5\n", 1, "does not name both");
    assert_refused("#N/A,1\n3.5,4\n4.5,5\n", 1, "missing");
    assert_refused("id x y z\n1 1 1 0\n2 5 0\n3 2 2 0\n", 3, "ambiguous");
    assert_refused("id,x,y\n1,2,5,3,5\n2,4,5,1,5\n", 2, "decimal comma");
    assert_refused("id,x,y,\n1,2,3,\n2,4,5,1,\n3,1,1,\n", 3, "decimal comma");
    assert_refused("id,x,y\n1,0.5,\"1,200\"\n", 2, "could be 1200 or 1.2");
    assert_refused("id,x,y,note\n1,0,0,\"open\n2,1,1,\n3,2,2,\"b\"\n", 2, "quote");
    assert_refused("id,x,y\n,0,0\n", 2, "id is missing");
    assert_refused("id,x,y\na,0,0\n\nb,1,1\na,2,2\n", 5, "repeated from line 2");
    assert_refused("1 0.5 0\n2 1.5 1\n2 2.5 2\n", 3, "repeated from line 2");
    assert_refused("id,lat,lon\na,37.3,-121.9\nb,-121.9,37.3\n", 3, "swapped");
    assert_refused("x,y\n0,1e13\n", 2, "up to 1e12");
    for empty in ["", "\n\n", "# only this\n", "id,x,y\n"] {
        assert!(read_bytes(empty.as_bytes(), None).unwrap_err().message.contains("no nodes"));
    }
}

#[test]
fn ambiguous_columns_show_the_setting_that_settles_them() {
    let four = "910.81 1015.85 3430.41 0.27\n1072.47 791.12 5316.38 0.38\n";
    assert_refused(four, 1, "network.columns=\"x,y,_,_\"");
    let positions = read_as(four, Some("x,y,_,_")).deployment.positions;
    assert_eq!(positions[1], Point::new(1072.47, 791.12));
    assert_refused("1 2.5 3.5 0\n2 4.5 1.5 0\n", 1, "network.columns=\"id,x,y,_\"");
    assert_refused("0 0 0\n10 5 0\n20 3 0\n", 1, "network.columns=\"x,y,z\"");
    assert_refused("0 0 1\n0 1 1\n1 0 2\n1 1 2\n", 1, "ambiguous");
    assert_refused("x,pos_x,y\n1,2,3\n", 1, "ambiguous");
    assert_refused("id,height,weight\n1,2,3.5\n", 1, "network.columns");
    assert_refused("1,2.5,(3.5)\n2,4.5,(1.5)\n", 1, "column 3 is not a number");
    assert_refused("1 2.5 3.5m\n2 4.5 1.5m\n", 1, "column 3 is not a number");
    assert_refused("1,2.5,\n2,4.5,\n", 1, "column 3 is not a number");
    assert_refused("x;y\n984;0\n1.037;5\n", 3, "could be 1.037 or 1037");
    assert_refused("id x\n1 2.5\n2 3.5\n", 1, "does not name both");
}

#[test]
fn the_setting_goes_by_position_or_by_name() {
    let text = "a,b,c\n1,2,3\n4,5,6\n";
    for setting in ["y,id,x", "Y ID X", "x=c, y=A, id=b"] {
        let deployment = read_as(text, Some(setting)).deployment;
        assert_eq!((&*deployment.ids[1], deployment.positions[1]), ("5", Point::new(6.0, 4.0)));
    }
    for setting in ["", "x", "x,x,y", "x,lat", "id,x,why", "_,_,x,y", "x=a,y=d", "x=a,y", "x=a,y=a"]
    {
        let error = read_bytes(text.as_bytes(), Some(setting)).unwrap_err();
        assert_eq!(error.key.as_deref(), Some("network.columns"), "{setting}");
    }
}

#[test]
fn bare_degrees_get_a_warning() {
    let bay = "400001,37.364085,-121.901149\n400017,37.253303,-121.945440\n";
    assert!(has_notice(&read(bay), "set network.columns=\"id,lat,lon\""));
    assert!(read_as(bay, Some("id,x,y")).notices.is_empty());
    assert!(read("1 21.5 23\n2 24.5 20\n3 0.5 1\n").notices.is_empty());
}

fn distance(text: &str) -> f64 {
    let positions = read(text).deployment.positions;
    positions[0].distance(positions[1])
}

#[test]
fn degrees_become_metres() {
    // On the equator, a degree of longitude is a/(180/π) and one of latitude a(1 − e²)/(180/π).
    let (east, north) = (111_319.490_8, 110_574.275_8);
    assert!((distance("lat,lon\n0,10\n0,10.01\n") - east / 100.0).abs() < 1e-3);
    assert!((distance("Longitude;Latitude\n10;0\n10;0,01\n") - north / 100.0).abs() < 1e-3);
    assert!((distance("lat\tlon\n0\t10,001\n0\t10,011\n") - east / 100.0).abs() < 1e-3);
    assert!((distance("lat,lon\n0,179.995\n0,-179.995\n") - east / 100.0).abs() < 1e-3);
    assert!((distance("lat,lon\n0° N,0.005° W\n0° N,0.005° E\n") - east / 100.0).abs() < 1e-3);
    // Across the pole, where the radius of curvature is a²/b.
    assert!((distance("lat,lon\n89.99,0\n89.99,180\n") - 2233.88).abs() < 0.01);
}

#[test]
fn the_projection_inverts_and_owns_up_to_wide_extents() {
    let places = [(-16.5, 179.9), (-40.0, -170.0), (5.0, 150.0)];
    let rows: String = places.iter().map(|(lat, lon)| format!("{lat},{lon}\n")).collect();
    let loaded = read_as(&rows, Some("lat,lon"));
    assert!(has_notice(&loaded, "stretches distances"));
    for (&point, (lat, lon)) in loaded.deployment.positions.iter().zip(places) {
        let LatLon { lat: got_lat, lon: got_lon } = loaded.projection.unwrap().unproject(point);
        assert!((got_lat - lat).abs() < 1e-9 && (got_lon - lon).abs() < 1e-9);
    }
    assert_refused("lat,lon\n37,-122\n37,-122\n37,-122\n-37,60\n", 5, "hemisphere");
}

#[test]
fn cooja_in_both_forms() {
    let old = |(id, at): (usize, &Point)| {
        format!(
            "<mote><interface_config>P<x>{}</x><y>{}</y><z>0.0</z></interface_config>\
             <interface_config>I<id>{}</id></interface_config></mote>\n",
            at.x,
            at.y,
            id + 1
        )
    };
    let new = |(id, at): (usize, &Point)| {
        format!(
            "<motetype><mote><interface_config>P<pos x=\"{}\" y=\"{}\"/></interface_config>\
             <interface_config>I<id>{}</id></interface_config></mote></motetype>\n",
            at.x,
            at.y,
            id + 1
        )
    };
    let motes = POSITIONS.iter().enumerate();
    for motes in [motes.clone().map(old).collect::<String>(), motes.map(new).collect()] {
        let text = format!(
            "<?xml version=\"1.0\"?>\n<simconf><simulation>\n<radiomedium>UDGM\
             <transmitting_range>70.0</transmitting_range></radiomedium>\n{motes}</simulation>\
             <plugin><plugin_config><mote>0</mote></plugin_config></plugin></simconf>"
        );
        assert_nodes(&text, ["1", "2", "3"]);
        assert_eq!(read(&text).layout.unwrap().radio_range, Some(70.0));
        assert_refused(&text.replace("-3.5", "NaN"), 5, "not a finite number");
        assert_refused(&text.replace("<id>3", "<id>1"), 6, "repeated from line 4");
    }
    let deep = format!("<simconf>{}", "<a>".repeat(200_000));
    assert!(read_bytes(deep.as_bytes(), None).is_err());
}

#[test]
fn a_lossy_medium_is_noted() {
    // The signal is 8 dB above the sensitivity at 20·10^(−8/30) = 10.82 m.
    let text = "<simconf><simulation><radiomedium>a.LogisticLoss<transmitting_range>20\
        </transmitting_range></radiomedium><mote><interface_config><pos x='0' y='0'/>\
        </interface_config></mote></simulation></simconf>";
    assert!(has_notice(&read(text), "half arrive at 10.82"));
    let steeper = text.replace("</radiom", "<path_loss_exponent>8</path_loss_exponent></radiom");
    assert!(has_notice(&read(&steeper), "half arrive at 15.89"));
    let disk = text.replace("LogisticLoss", "UDGM<success_ratio_rx>0.2</success_ratio_rx>");
    assert!(has_notice(&read(&disk), "success_ratio_rx is 0.2"));
    assert!(!has_notice(&read(&disk.replace("0.2", "1.0")), "loss"));
}

#[test]
fn ns2_starting_positions() {
    let text = "# nodes: 3\n$node_(0) set X_ 0.5\n$node_(0) set Y_ 1200.25\n$node_(0) set Z_ 0.0\n\
                $node_(1) set X_ -3.5; $node_(1) set Y_ 4 ;# $node_(1) set Y_ 5\n\
                $god_ set-dist 0 1 2\n$ns_ at 5.0 \"$node_(1) set X_ 99\"\n\
                $node_(2) set Y_ 8.125\n$node_(2) set X_ 7\n\
                $ns_ at 9.0 \"$node_(2) setdest 1 1 0.5\"\n";
    assert_nodes(text, ["0", "1", "2"]);
    assert_refused(&text.replace("$node_(2) set X_ 7\n", ""), 8, "X_ is missing");
    assert_refused(&text.replace("(2) set X_", "(0) set X_"), 9, "repeated");
    assert_refused(&text.replace("(2) setdest", "(3) setdest"), 10, "X_ is missing");
}

#[test]
fn geojson_points_are_longitude_first() {
    let feature = |id: &str, geometry: &str| {
        format!(
            r#"{{"type":"Feature","properties":{{"id":{id},"pole":"p{id}"}},"geometry":{geometry}}}"#
        )
    };
    let point = |at: &str| format!(r#"{{"type":"Point","coordinates":[{at}]}}"#);
    let collection = |features: &[String]| {
        format!("{{\"type\":\"FeatureCollection\",\"features\":[\n{}]}}", features.join(",\n"))
    };
    let first = feature("7", &point("100,0"));
    let line = feature("9", r#"{"type":"LineString","coordinates":[[0,0],[1,1]]}"#);
    let features = [first.clone(), feature("8", &point("100.01,0,12")), line];
    for text in [collection(&features), features.join("\n")] {
        let loaded = read(&text);
        assert_eq!(loaded.deployment.ids, ["7", "8"]);
        assert!((distance(&text) - 1113.1949).abs() < 1e-3);
        assert!(has_notice(&loaded, "z was dropped") && has_notice(&loaded, "1 left out"));
        assert_eq!(read_as(&text, Some("id=pole")).deployment.ids, ["p7", "p8"]);
    }
    for (second, cause) in [
        (feature("8", &point("1,null")), "latitude is missing"),
        (feature("8", &point("1,95")), "impossible"),
        (feature("7", &point("100,1")), "repeated"),
    ] {
        assert_refused(&collection(&[first.clone(), second]), 3, cause);
    }
    let unplaced =
        read(&collection(&[feature("8", "null"), feature("9", &point("")), first.clone()]));
    assert!(unplaced.deployment.ids == ["7"] && has_notice(&unplaced, "no geometry: 2"));
    let projected = r#"{"type":"MultiPoint","coordinates":[[500000,4000000],[500003,4000004]],
        "crs":{"type":"name","properties":{"name":"EPSG:32633"}}}"#;
    assert_eq!(distance(projected), 5.0);
    let deep =
        r#"{"type":"GeometryCollection","geometries":["#.repeat(50_000) + &"]}".repeat(50_000);
    assert_refused(&deep, 1, "nested too deeply");
}

#[test]
fn a_crs_is_judged_by_its_coordinates_unless_the_setting_says() {
    let file = |code, points| {
        let crs = format!(
            r#""crs":{{"type":"name","properties":{{"name":"urn:ogc:def:crs:EPSG::{code}"}}}}"#
        );
        format!(r#"{{"type":"MultiPoint",{crs},"coordinates":[{points}]}}"#)
    };
    for code in [7844, 6318, 4167] {
        assert!((distance(&file(code, "[100.01,0],[100.02,0]")) - 1113.1949).abs() < 1e-3);
    }
    assert_eq!(distance(&file(2056, "[2600000,1200000],[2600003,1200004]")), 5.0);
    let unclear = file(7844, "[0,0],[1,0]");
    assert!(read_bytes(unclear.as_bytes(), None).unwrap_err().message.contains("lon,lat"));
    assert!(read_as(&unclear, Some("lon,lat")).projection.is_some());
    assert!(read_as(&unclear, Some("id=_,lon,lat")).projection.is_some());
    assert!(read_bytes(unclear.replace("EPSG::7844", "ESRI::104000").as_bytes(), None).is_err());
    assert!(read_as(&unclear, Some("x,y")).projection.is_none());
}

#[test]
fn a_header_that_does_not_match_its_rows_is_not_used() {
    for text in [
        "Pole ref. X Y Energy\n1 10 40 0.5\n2 20 45 0.6\n",
        "Station name Lat Lon Elev\nA1 47.37 8.54 41\nBig Hill 47.38 8.55 44\nA3 47.39 8.56 45\n",
        "Site, name,x,y,z\nA1,1,2,3\nA2,4,5,6\n",
        "id x y z\n1.5 2 3\n4.5 5 6\n",
        "id X coord Y coord\n1 10 40 7\n2 20 45 7\n",
        "Station name x y z note\na 10 40 1 very bad\nb 20 45 2 not good\n",
    ] {
        assert_refused(text, 1, "network.columns");
    }
    let text = "Pole ref. X Y Energy\n1 10 40 0.5\n2 20 45 0.6\n";
    assert!(read_bytes(text.as_bytes(), Some("x=X,y=Y")).is_err());
    assert_eq!(read_as(text, Some("id,x,y")).deployment.positions[1], Point::new(20.0, 45.0));
}

#[test]
fn spare_names_after_the_coordinates_do_no_harm() {
    for text in [
        "id x y Energy level\n1 0.5 1200.25 9\n2 -3.5 4 9\n3 7 8.125 9\n",
        "id x y role\n1 0.5 1200.25\n2 -3.5 4\n3 7 8.125\n",
        "id,kind,x,y,note\n1,a,0.5,1200.25\n2,a,-3.5,4\n3,b,7,8.125\n",
    ] {
        assert_nodes(text, ["1", "2", "3"]);
    }
}

#[test]
fn other_programs_exports_are_read() {
    for text in [
        "\"x\" \"y\" \"e\"\n\"1\" 0.5 1200.25 1\n\"2\" -3.5 4 2\n\"3\" 7 8.125 1\n",
        "x\ty\n1\t0.5\t1200.25\n2\t-3.5\t4\n3\t7\t8.125\n",
        "   e    x        y\n1  1  0.5  1200.25\n2  1 -3.5        4\n3  1    7    8.125\n",
        "x,y\n1,0.5,1200.25\n2,-3.5,4\n3,7,8.125\n",
        "kind x y\n1 a 0.5 1200.25\n2 a -3.5 4\n3 b 7 8.125\n",
        "id;geom\n1;MULTIPOINT ((0.5 1200.25))\n2;MultiPoint(-3.5 4)\n3;POINT ZM (7 8.125 0 0)\n",
        "Unnamed: 0,x,y\n1,0.5,1200.25\n2,-3.5,4\n3,7,8.125\n",
        "WKT,id\n\"POINT (0.5 1200.25)\",1\nPOINT Z (-3.5 4 1),2\nPoint(7 8.125),3\n",
        "NODE_COORD_SECTION\n1 0.5 1200.25\n2 -3.5 4\n3 7 8.125\nDEMAND_SECTION\n1 0\n2 4\n3 7\n",
        "$n(1) set X_ 0.5; $n(1) set Y_ 1200.25\n$n(2) set X_ -3.5; $n(2) set Y_ 4\n\
         $n(3) set X_ 7; $n(3) set Y_ 8.125\nfor {set i 1} {$i < 4} {incr i} {\n\
         $ns at 1 \"$n($i) setdest 1 1 1\"\n}\n",
    ] {
        assert_nodes(text, ["1", "2", "3"]);
    }
    assert_nodes("x y\na 0.5 1200.25\nb -3.5 4\nc 7 8.125\n", ["a", "b", "c"]);
    assert_nodes("WKT\nPOINT (0.5 1200.25)\nPOINT (-3.5 4)\nPOINT (7 8.125)\n", ["0", "1", "2"]);
    let tour = "EDGE_WEIGHT_TYPE: GEO\nNODE_COORD_SECTION\n1 16.47 96.10\n2 20.09 92.54\n";
    assert!(has_notice(&read(tour), "degrees and minutes"));
    let poles = "name,the_geom\na,POINT (100.01 0)\nb,POINT (100.02 0)\n";
    assert!((distance(poles) - 1113.1949).abs() < 1e-3);
    assert_eq!(read_as(poles, Some("id,xy")).deployment.positions[0], Point::new(100.01, 0.0));
}

#[test]
fn what_is_not_read_is_refused_with_what_is() {
    for (text, cause) in [
        (&b"<kml><Placemark/></kml>"[..], "KML"),
        (b"<?xml version=\"1.0\"?><gpx/>", "<gpx/>"),
        (b"[{\"name\": \"a\", \"x\": 1, \"y\": 2}]", "CSV"),
        (b"*.host[0].mobility.initialX = 5m\n*.host[0].mobility.initialY = 7m\n", "CSV"),
        (b"[\n[1, 2],\n[3, 4]\n]", "CSV"),
        (b"SN.node[0].xCoor = 10\nSN.node[0].yCoor = 15\n", "CSV"),
        (b"0.0 1.5 4 9.0 2.5 4\n0.0 7.5 3 5.0 8.5 3\n", "moves"),
        (b"x,1.5,2,3\ny,4,5,6\n", "transposed"),
        (b";A;B;C;D\n0;1.5;8;4;7\n1;3.5;0;7;5\n", "transposed"),
        (b"0 0.0 5 5\n1 0.0 35 25\n0 1.0 5 15\n1 1.0 35 20\n", "moves"),
        (b"time,id,x,y\n0,1,5,5\n1,1,5,15\n", "moves"),
        ("id,lat,lon\n1,47°22'12\"N,8°32'24\"E\n".as_bytes(), "degrees and minutes"),
        (
            b"id,x,y\nZ\xfcrich,0,0\n",
            "line 2: the id \"Z\u{fffd}rich\" has bytes that are not UTF-8",
        ),
    ] {
        let error = read_bytes(text, None).expect_err(cause).to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert!(read_bytes(b"id,x,y,town\n1,0,0,Z\xfcrich\n", None).is_ok());
}

#[test]
fn a_refusal_suggests_only_what_fits_and_escapes_line_ends() {
    let message = |text: &str, set| {
        let error = read_bytes(text.as_bytes(), set).unwrap_err().to_string();
        error.split("\nPositions").next().unwrap().to_owned()
    };
    let named = message("pole_id,height,watts\n1,8,70\n2,6,100\n", None);
    assert!(named.contains(r#"["1", "8", "70"], under the names ["pole_id", "height""#), "{named}");
    let bare = message("1 2.5 3.5 0\n2 4.5 1.5 0\n", None);
    assert!(bare.contains("would read this row as id \"1\", x \"2.5\", y \"3.5\""), "{bare}");
    let lamps = message("a 8 70 47.37 8.54\nb 6 100 47.38 8.55\nc 8 70 47.39 8.56\n", None);
    assert!(lamps.contains("id,_,_,x,y") && !lamps.contains("id,x,y"), "{lamps}");
    assert!(!message("1 2.5 3.5 0\n1 4.5 1.5 0\n", None).contains("id,x,y"));
    assert!(!message("x,y,\"a\nb\"\n1,2,3\n", Some("x=x,y=q")).contains('\n'));
    assert!(message("lat,lon\n1e300,0\n", None).contains("1e300"));
}

#[test]
fn damaged_files_are_read_or_refused_without_a_panic() {
    let files = [
        "Title\n3\n# c\nid;\"x\";y (m)\n1;0,5;2\n2;3;4,5\nTotal;1;1\n",
        "1 2.5 3\n2 4 5 # c\n3\t1\t1\n",
        "lat,lon,note\n1.5° N,2 W,\"a\nb\"\n3,4,\n",
        "$node_(0) set X_ 1\n$node_(0) set Y_ 2\n$ns_ at 1 \"$node_(0) setdest 1 1 1\"\n",
        r#"{"type":"Feature","id":1,"geometry":{"type":"MultiPoint","coordinates":[[1,2],[3,4]]}}"#,
        "<simconf><simulation><mote><interface_config><pos x=\"1\" y=\"2\"/></interface_config>\
         </mote></simulation></simconf>",
    ];
    let alphabet: Vec<char> = "\n\r\t ,;|.\"#-=(){}[]<>019exy`é\u{a0}\u{feff}".chars().collect();
    let settings = [None, None, Some("id,x,y"), Some("lat,lon"), Some("x=x,y=y")];
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for _ in 0..1000 {
        let mut text: Vec<char> = files.choose(&mut rng).unwrap().chars().collect();
        for _ in 0..rng.random_range(1..6) {
            let start = rng.random_range(0..=text.len());
            let end = text.len().min(start + rng.random_range(0..4));
            let length = rng.random_range(0..3);
            text.splice(start..end, alphabet.choose_multiple(&mut rng, length).copied());
        }
        let text = String::from_iter(text);
        if let Ok(loaded) = read_bytes(text.as_bytes(), *settings.choose(&mut rng).unwrap()) {
            assert!(loaded.deployment.positions.iter().all(|at| at.is_finite()), "{text}");
        }
    }
}
