use std::fs;
use std::io::Write;

use joinbench_formats::{parse_record, read_text, write_atomically};

#[test]
fn writing_makes_folders_and_leaves_only_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let (path, plain) = (folder.path().join("a/b.txt"), folder.path().join("plain"));
    write_atomically(&path, b"first").unwrap();
    write_atomically(&path, b"second").unwrap();
    fs::write(&plain, b"").unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"second");
    assert_eq!(fs::read_dir(folder.path().join("a")).unwrap().count(), 1);
    assert_eq!(path.metadata().unwrap().permissions(), plain.metadata().unwrap().permissions());
    assert!(write_atomically(&path.join("c"), b"").is_err());
}

#[test]
fn a_file_past_the_limit_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("large");
    fs::write(&path, vec![b'x'; (1 << 20) + 1]).unwrap();
    assert!(read_text(&path, 1 << 20).unwrap_err().message.contains("limit of 1 MiB"));
    assert!(read_text(&path, 2 << 20).is_ok());
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    packer.write_all(&[b'7'; 1000]).unwrap();
    fs::write(&path, packer.finish().unwrap()).unwrap();
    assert_eq!(read_text(&path, 1000).unwrap().len(), 1000);
    assert!(read_text(&path, 999).unwrap_err().message.contains("unpacked, it is over the limit"));
}

#[test]
fn writing_removes_the_drafts_of_killed_runs_and_no_others() {
    let folder = tempfile::tempdir().unwrap();
    let [dead, live, foreign] = [".joinbench-draft-dead", ".joinbench-draft-live", ".tmpAbc123"]
        .map(|name| folder.path().join(name));
    let files = [&dead, &live, &foreign].map(|path| fs::File::create(path).unwrap());
    files[1].lock().unwrap();
    write_atomically(&folder.path().join("result"), b"").unwrap();
    assert_eq!([dead, live, foreign].map(|path| path.exists()), [false, true, true]);
}

#[test]
fn records_need_a_format_that_this_build_knows() {
    let read = |text| parse_record::<serde_json::Value>(text).map_err(|error| error.message);
    assert!(read(r#"{"format": 1}"#).is_ok());
    assert!(read(r#"{"format": 2}"#).unwrap_err().contains("newer joinbench"));
    assert!(read("{}").unwrap_err().contains("no \"format\""));
}
