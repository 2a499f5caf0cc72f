//! What `--out` keeps, and what it refuses to replace.

use std::fs;
use std::path::Path;

use crate::{SMALL, document, joinbench, refusal, six_nodes, stdout};

fn save(folder: &Path, verb: &str, seed: u8) {
    let words = format!(
        "{verb} --planners median --out out --set network.seed={seed} --set energy.battery=20"
    );
    stdout(joinbench(folder).args(words.split(' ')).args(SMALL));
}

#[test]
fn results_on_another_network_keep_the_earlier_maps() {
    let folder = tempfile::tempdir().unwrap();
    let read = |name: &str| fs::read(folder.path().join("out").join(name)).unwrap();
    save(folder.path(), "compare", 1);
    let (first_network, first_map) = (read("network.json"), read("figures/map-median.svg"));
    save(folder.path(), "lifetime", 2);
    assert!(read("network.json") != first_network && read("results-network.json") == first_network);
    stdout(joinbench(folder.path()).args(["plot", "out", "--dpi", "36"]));
    assert!(read("figures/map-median.svg") == first_map);
    assert!(!read("figures/lifetime-map-median.svg").is_empty());
}

#[test]
fn files_of_others_are_replaced_only_by_force() {
    for name in ["results.json", "network.json", "report.html", "figures/map-median.svg"] {
        let folder = six_nodes();
        let path = folder.path().join("out").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, "{\"mine\": 1}").unwrap();
        let words = ["compare", "six-nodes.toml", "--planners", "median", "--out", "out"];
        let message = refusal(joinbench(folder.path()).args(words));
        assert!(message.contains(name) && message.contains("--force"), "{message}");
        assert_eq!(fs::read_to_string(&path).unwrap(), "{\"mine\": 1}");
        if name == "results.json" {
            let forced = document(joinbench(folder.path()).args(words).args(["--force", "--json"]));
            assert_eq!(
                serde_json::from_slice::<serde_json::Value>(&fs::read(&path).unwrap()).unwrap(),
                forced
            );
        }
    }
}

#[test]
fn two_outputs_are_never_one_file() {
    let folder = six_nodes();
    let words = "plan six-nodes.toml --out new/p.json --lp new/../new/./p.json";
    assert!(refusal(joinbench(folder.path()).args(words.split(' '))).contains("the same file"));
    assert!(!folder.path().join("new").exists());
}
