//! Files of readings as people save them.

use joinbench_formats::FormatError;
use joinbench_formats::readings::{ReadingsFile, joined_csv, read_readings};
use joinbench_model::scenario::{Place, ReadingsSpec};
use joinbench_model::{Deployment, Instance, Scenario};

const BAND: &str = "predicate = 'band'\nwithin = 0.1\ncolumn = 'temp'\n";

/// Reads `text` for a line of nodes 0 to 3, where R is node 0 and S is node 3.
fn read(text: &str, settings: &str) -> Result<ReadingsFile, FormatError> {
    let mut scenario = Scenario::default();
    (scenario.network.radius, scenario.network.memory) = (1.0, 16_000);
    scenario.query.s.center = Place::Point([3.0, 0.0].into());
    let line = Deployment::numbered([0.0, 1.0, 2.0, 3.0].map(|x| [x, 0.0].into()).to_vec());
    let folder = tempfile::tempdir().unwrap();
    let mut spec: ReadingsSpec = toml::from_str(&format!("file = ''\n{settings}")).unwrap();
    spec.file = folder.path().join("readings.csv");
    std::fs::write(&spec.file, text).unwrap();
    read_readings(&spec, &Instance::new(&scenario, line).unwrap())
}

/// Each reading's node and key.
fn keyed(file: &ReadingsFile) -> Vec<(usize, Option<i64>)> {
    file.readings.iter().map(|reading| (reading.node, reading.keys[0])).collect()
}

#[test]
fn every_way_of_saving_the_same_readings_gives_the_same_tuples() {
    let wide = format!("{BAND}form = 'wide'\n");
    let cases = [
        ("time,node,temp\n1,0,19.5\n1,1,7\n1,3,19.4\n2,0,\n2,3,-0.25\n", BAND.to_owned()),
        (
            "Lab\r\n\r\nTemp (C);Mote ID;Time\r\n19,5;0;1\r\n19,4;3;1\r\nn/a;0;2\r\n-0,25;3;2\r\n",
            BAND.to_owned(),
        ),
        ("10 0 NaN\n10 3.0 -0.25\n9 0 19.5\n9 3 19.4\n", BAND.to_owned()),
        (
            "2004-02-28 1:10:16.5 0 19.5 45\n2004-02-28 1:10:16.7 3 19.4 45\n\
             2004-02-29 0:00:00 0  45\n2004-02-29 0:00:01 3 -0.25 45\n",
            format!("{BAND}columns = 'date,time,moteid,temp,light'"),
        ),
        (
            "t,node,temp\n1,0,19.5\n1,3,19.4\n2,0,-999.0\n2,3,-0.25\n",
            format!("{BAND}missing = [-999]"),
        ),
        ("time,0,1,3\n1,19.5,7,19.4\n2,,7,-0.25\n", wide.clone()),
        ("0,1,3\n19.5,7,19.4\n,7,-0.25\n", wide.clone()),
        (",0,1,3\n0,19.5,7,19.4\n1,,7,-0.25\n", wide.clone()),
        ("19.5 7 8 19.4\nNaN 7 8 -0.25\n", format!("{wide}columns = '0..3'")),
    ];
    for (text, settings) in cases {
        let file = read(text, &settings).unwrap_or_else(|error| panic!("{text}: {error}"));
        assert_eq!(
            keyed(&file),
            [(0, Some(1950)), (3, Some(1940)), (0, None), (3, Some(-25))],
            "{text}"
        );
        assert_eq!((file.band, file.rows_with_gaps, file.rows_left_out), (10, 1, 0), "{text}");
    }
}

#[test]
fn whole_readings_that_look_like_ids_are_not_the_header() {
    for text in ["time,0,3\n1,3,0\n2,1,2\n", "Zeit,0,3\n1,3,0\n2,1,2\n", "0,3\n3,0\n1,2\n"] {
        let file = read(text, "form = 'wide'\npredicate = '<'").unwrap();
        assert_eq!(
            keyed(&file),
            [(0, Some(3)), (3, Some(0)), (0, Some(1)), (3, Some(2))],
            "{text}"
        );
    }
}

#[test]
fn incomplete_rows_and_unknown_nodes_are_counted_and_reported() {
    let text = "time node temp light\n1 0 20 5\n2 3 21 5\n3\n4 3 5\n5 9 20 5\n6 0 22 5\n";
    let file = read(text, BAND).unwrap();
    assert_eq!((file.readings.len(), file.rows_left_out), (3, 2));
    let notices = file.notices.join("\n");
    assert!(notices.contains("2, the first being line 4"), "{notices}");
    assert!(notices.contains("1, the first being \"9\" on line 6"), "{notices}");
}

#[test]
fn texts_can_be_equal_and_each_table_can_have_its_own_column() {
    let text = "time,node,seen,wanted\n1,0,fox,owl\n2,3,owl,fox\n";
    let file = read(text, "predicate = 'equal'\ncolumn = 'seen'\ns_column = 'wanted'").unwrap();
    let [r, s] = [0, 1].map(|place| file.readings[place].keys);
    assert!(r[0] == s[1] && r[0] != s[0]);
}

#[test]
fn what_cannot_be_read_is_refused_with_its_place() {
    for (text, expected) in [
        ("time,node,temp\n1,0,19.5\n2,3,warm\n3,3,1\n", "line 3: column \"temp\": \"warm\" is not"),
        ("time,node,temp\n1,0,19.5\n2,3,19,5\n3,3,1\n", "line 3: this row has 4 cells"),
        ("time,node,temp\n1,0,19.5\nlater,3,19\n", "line 3: \"later\" cannot be read as a time"),
        ("time,node,temp\n1,0,19.5\n2,3,9.9e36\n", "line 3: a value here is too large"),
        ("time,node,tmep,light\n1,0,19.5,2\n", "readings.column: unknown column \"temp\"; did you"),
        ("time,0,3\n1,19.5,2\n", "readings.form = \"wide\""),
        ("1,0,19.5,2\n", "readings.columns: the file has no header"),
        ("time,node,temp\n1,1,19.5\n", "no reading comes from a source"),
        ("", "readings.csv: it has no rows"),
    ] {
        let error = read(text, BAND).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn joined_rows_have_decimal_points_and_no_formulas() {
    let file = read("time;node;temp;note\n1;0;-19,5;=1+1\n2;3;19,4;a,b\n", BAND).unwrap();
    let csv = joined_csv(&file, [[&file.readings[0], &file.readings[1]]]).unwrap();
    assert_eq!(
        String::from_utf8(csv).unwrap(),
        "r_time,r_node,r_temp,r_note,s_time,s_node,s_temp,s_note\n1,0,-19.5,'=1+1,2,3,19.4,\"a,b\"\n"
    );
}
