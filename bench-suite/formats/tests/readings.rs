//! Files of readings as people save them.

use joinbench_formats::FormatError;
use joinbench_formats::readings::{Recording, read_recording};
use joinbench_model::scenario::{Place, ReadingsSpec};
use joinbench_model::{Deployment, Instance, Scenario, Table};

const BAND: &str = "predicate = 'band'\nwithin = 0.1\ncolumn = 'temp'\n";

/// Reads `text` for a line of nodes 0 to 3, where R is node 0 and S is node 3.
fn read(text: &str, settings: &str) -> Result<Recording, FormatError> {
    read_by(read_recording, text.as_bytes(), settings)
}

fn read_by<T>(reader: fn(&ReadingsSpec, &Instance) -> T, text: &[u8], settings: &str) -> T {
    let mut scenario = Scenario::default();
    (scenario.network.radius, scenario.network.memory) = (1.0, 16_000);
    scenario.query.s.center = Place::Point([3.0, 0.0].into());
    let line = Deployment::numbered([0.0, 1.0, 2.0, 3.0].map(|x| [x, 0.0].into()).to_vec());
    let folder = tempfile::tempdir().unwrap();
    let mut spec: ReadingsSpec = toml::from_str(&format!("file = ''\n{settings}")).unwrap();
    spec.file = folder.path().join("readings.csv");
    std::fs::write(&spec.file, text).unwrap();
    reader(&spec, &Instance::new(&scenario, line).unwrap())
}

/// Each reading's node and key.
fn keyed(file: &Recording) -> Vec<(usize, Option<i64>)> {
    (0..file.len()).map(|place| (file.node(place), file.key(place, Table::R))).collect()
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
    assert_eq!((file.len(), file.rows_left_out), (3, 2));
    let notices = file.notices.join("\n");
    assert!(notices.contains("2, the first being line 4"), "{notices}");
    assert!(notices.contains("1, the first being \"9\" on line 6"), "{notices}");
}

#[test]
fn texts_can_be_equal_and_each_table_can_have_its_own_column() {
    let text = "time,node,seen,wanted\n1,0,fox,owl\n2,3,owl,fox\n";
    let file = read(text, "predicate = 'equal'\ncolumn = 'seen'\ns_column = 'wanted'").unwrap();
    let [r, s] = [0, 1].map(|place| Table::BOTH.map(|table| file.key(place, table)));
    assert!(r[0] == s[1] && r[0] != s[0]);
    assert_eq!(file.key_names(), ["fox", "owl"]);
}

#[test]
fn a_number_within_a_text_does_not_change_the_separator() {
    for separator in [",", ";", "\t"] {
        let text = "node,v\n0,lot 7 8\n3,heavy\n0,tag 7\n3,lot 7 8\n".replace(',', separator);
        assert_eq!(read(&text, EQUAL).unwrap().key_names(), ["heavy", "lot 7 8", "tag 7"]);
    }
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
    let csv = file.joined_csv([[0, 1]]).unwrap();
    assert_eq!(
        String::from_utf8(csv).unwrap(),
        "r_time,r_node,r_temp,r_note,s_time,s_node,s_temp,s_note\n1,0,-19.5,'=1+1,2,3,19.4,\"a,b\"\n"
    );
}

const EQUAL: &str = "predicate = 'equal'\ncolumn = 'v'\n";

/// In every file, the values 1, 2 and 3 are in order of time, and come from nodes 0, 3 and 0.
#[test]
fn the_time_and_the_node_are_chosen_by_their_values_and_named() {
    for (text, settings, time, node) in [
        (
            "at,node,T,v\n2021-03-04 2:00,3,9.5,2\n2021-03-04 1:00,0,20.5,1\n2021-03-04 3:00,0,1.5,3\n",
            "",
            "\"at\"",
            "node",
        ),
        (
            "day,clock,node,v\n2021-03-05,0:10,0,3\n2021-03-04,23:00,0,1\n2021-03-04,24:00,3,2\n",
            "",
            "\"day\" and \"clock\"",
            "node",
        ),
        (
            "timestamp,hour,day,node,v\n1700003600,23,14,3,2\n1700000000,22,14,0,1\n1700007200,0,15,0,3\n",
            "",
            "\"timestamp\"",
            "node",
        ),
        (
            "hour,date,node,v\n1,5 Mar 2021,0,3\n10,4 Mar 2021,3,2\n9,4 Mar 2021,0,1\n",
            "time = ['date', 'hour']",
            "\"date\" and \"hour\"",
            "node",
        ),
        (
            "second,minute,node,v\n5,1,0,3\n35,0,3,2\n6,0,0,1\n",
            "time = 'second,minute'",
            "\"second\" and \"minute\"",
            "node",
        ),
        (
            "time,node,v\n01/02/21,0,3\n02/01/21,0,1\n03/01/21,3,2\n",
            "time_format = '%d/%m/%y'",
            "\"time\"",
            "node",
        ),
        (
            "time,sensor_id,station,v\n1,1,0,1\n2,1,3,2\n3,1,0,3\n4,3,1,9\n4,3,2,9\n",
            "",
            "\"time\"",
            "station",
        ),
        (
            "time,sensor,Ort,v\n1,temp,0,1\n2,temp,3,2\n3,temp,0,3\n4,temp,1,9\n",
            "",
            "\"time\"",
            "Ort",
        ),
        (
            "time,sensor,station,v\n1,1,0,1\n2,2,3,2\n3,3,0,3\n",
            "node = 'station'",
            "\"time\"",
            "station",
        ),
        ("\"t\" \"node\" \"v\"\n\"1\" 1 0 1\n\"2\" 2 3 2\n\"3\" 3 0 3\n", "", "\"t\"", "node"),
    ] {
        let file =
            read(text, &format!("{EQUAL}{settings}")).unwrap_or_else(|e| panic!("{text}: {e}"));
        assert_eq!(keyed(&file), [(0, Some(0)), (3, Some(1)), (0, Some(2))], "{text}");
        let used = format!("the time is {time}; the node is \"{node}\"; the join is on \"v\"");
        assert!(file.notices.contains(&used), "{text}: {:?}", file.notices);
    }
}

#[test]
fn a_doubtful_time_or_node_is_asked_for() {
    for (text, expected) in [
        ("hour,date,node,v\n1,2021-03-04,0,1\n2,2021-03-04,3,1\n", "readings.time=\"date,hour\""),
        ("date,time,node,v\n20210304,900,0,1\n20210303,1000,3,1\n", "could be the time"),
        ("day,time,node,v\n1,09:00,0,1\n2,08:00,3,1\n", "readings.time=\"day,time\""),
        ("minutes,seconds,node,v\n0,35,0,1\n1,5,3,1\n", "readings.time=\"minutes,seconds\""),
        ("time,ms,node,v\n2021-03-04 1:00:00,7,0,1\n2021-03-04 1:00:00,5,3,1\n", "\"time,ms\""),
        (
            "seconds,node,v\n5,0,1\n35,0,1\n5,0,1\n35,3,1\n",
            "line 4: readings.time: \"seconds\" may not",
        ),
        ("time,node,v\n23:00,0,1\n23:30,0,1\n0:00,0,1\n0:00,3,1\n", "line 4: readings.time"),
        ("node,T,v\n0,19,1\n0,20,1\n3,19,1\n3,20,1\n", "readings.time: \"T\" may not be"),
        ("epoch,node,TS,v\n1,0,9.5,1\n2,3,1.5,1\n", "readings.time: \"TS\" may not be"),
        ("date,hour,min,node,v\n2021-03-04,1,5,0,1\n2021-03-04,2,0,3,1\n", "\"date,hour,min\""),
        ("time node v\n2021-03-04 1:00 0 1\n2021-03-04 2:00 3 1\n", "3 names, but the rows have 4"),
        ("node,T,v\n0,19.5,1\n3,19.25,1\n", "readings.time: \"T\" may not be the time"),
        (
            "sent,stored,node,v\n2021-03-04 1:00,2021-03-04 5:00,0,1\n2021-03-04 2:00,2021-03-04 4:00,3,1\n",
            "could be the time",
        ),
        ("time,sensor,station,v\n1,1,0,1\n2,2,3,2\n3,3,0,3\n", "readings.node: both"),
        ("time Air temp node v\n1 20.5 0 1\n2 20.5 3 1\n", "line 1: the columns are ambiguous"),
    ] {
        let error = read(text, EQUAL).expect_err(text).to_string();
        assert!(error.contains(expected), "{text}: {error}");
    }
    let in_order = read("node,T,v\n0,19.5,1\n3,19.25,2\n", &format!("{EQUAL}time = '_'")).unwrap();
    assert_eq!(keyed(&in_order), [(0, Some(0)), (3, Some(1))]);
    let unused = read("node,v\n0,1\n3,1\n", &format!("{EQUAL}time_format = '%F'")).unwrap_err();
    assert_eq!(unused.key.as_deref(), Some("readings.time_format"));
}

#[test]
fn a_time_of_an_unknown_name_is_asked_for_where_it_would_change_the_order() {
    for (names, before, after, time) in [
        ("Zeit", "", "", "'Zeit'"),
        ("date,HE", "2021-03-04,", "", "['date', 'HE']"),
        ("logged", "Mar 4 ", ":00", "'logged'\ntime_format = '%b %d %H:%M'"),
    ] {
        let file = |order: [(u32, u32); 6]| {
            let rows = order.map(|(node, hour)| format!("{before}{hour}{after},{node},{hour}\n"));
            format!("{names},node,v\n{}", rows.concat())
        };
        let by_time = read(&file([(0, 1), (3, 1), (0, 2), (3, 2), (0, 3), (3, 3)]), EQUAL).unwrap();
        let by_node = file([(0, 1), (0, 2), (0, 3), (3, 1), (3, 2), (3, 3)]);
        let error = read(&by_node, EQUAL).expect_err(names);
        assert!(error.message.contains("may be the time, or a part"), "{error}");
        let told = read(&by_node, &format!("{EQUAL}time = {time}")).unwrap();
        assert_eq!(keyed(&told), keyed(&by_time));
    }
}

#[test]
fn a_loggers_units_and_undecodable_cells_are_named() {
    let logger =
        "TOA5,site\nTIMESTAMP,RECORD,0,3\nTS,RN,Deg C,Deg C\n,,Avg,Avg\n1,0,5,5\n2,1,6,6\n";
    let error = read(logger, "form = 'wide'\npredicate = '='").unwrap_err();
    assert!(error.line == Some(3) && error.message.contains("more of the header"), "{error}");
    let long = "TOA5,site\nTIMESTAMP,node,v\nTS,,Deg C\n,Smp,Avg\n1,0,5\n2,3,6\n";
    assert_eq!(keyed(&read(long, EQUAL).unwrap()), [(0, Some(0)), (3, Some(1))]);
    for text in [&b"time,node,v\n1,0,a\n2,3,\xe9\n"[..], b"time,node,v\n1,0,a\n2,\xe9,b\n"] {
        let error = read_by(read_recording, text, EQUAL).unwrap_err();
        assert!(error.line == Some(3) && error.message.contains("UTF-8"), "{error}");
    }
}

#[test]
#[allow(deprecated)]
fn the_released_reader_gives_the_same_rows() {
    use joinbench_formats::readings::{joined_csv, read_readings};
    let text = "time,node,temp\n2,3,\n1,0,19.5\n";
    let (old, new) =
        (read_by(read_readings, text.as_bytes(), BAND).unwrap(), read(text, BAND).unwrap());
    let keys: Vec<_> = old.readings.iter().map(|reading| (reading.node, reading.keys[0])).collect();
    assert_eq!(keys, [(0, Some(195)), (3, None)]);
    assert_eq!(joined_csv(&old, [[&old.readings[0], &old.readings[1]]]), new.joined_csv([[0, 1]]));
}
