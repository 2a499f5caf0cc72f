//! The same links in every form that is read.

use std::io::Write;

use joinbench_formats::read_positions_or_links;

use super::*;

/// b reaches a with 0.5, a reaches b with 0.8, and b and c lose nothing.
const RIGHT: &str = "b-a 2.5, b-c 1";

fn cooja(edges: &[(&str, &str, &str)]) -> String {
    let edge = |(from, to, rest): &(&str, &str, &str)| {
        format!("<edge><source>{from}</source><dest>x<radio>{to}</radio>{rest}</dest></edge>")
    };
    let edges: String = edges.iter().map(edge).collect();
    format!(
        "<simconf><simulation><radiomedium>a.DirectedGraphMedium{edges}</radiomedium></simulation></simconf>"
    )
}

/// Reads a file as `inspect` does, with no key to say what it holds.
pub fn guess(text: &str) -> Result<LoadedDeployment, FormatError> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, text).unwrap();
    read_positions_or_links(file.path())
}

#[test]
fn every_form_gives_the_same_links_with_or_without_its_key() {
    let ratios = [("b", "a", "<ratio>0.5</ratio>"), ("a", "b", "<ratio>0.8</ratio>")];
    let cooja = cooja(&[ratios[0], ratios[1], ("b", "c", ""), ("c", "b", "<channel>-1</channel>")]);
    for text in [
        TABLE,
        "b a 0.5\na b 0.8\nb c 1\nc b 1\n",
        "b a 0.5\na b 0.8\n a c \nb c 1\nc b 1\n",
        "Links\n\nPRR;Receiver ID;Sender ID\n0,5;a;b\n0,8;b;a\n1;c;b\n1;b;c\n",
        "src,dst,pdr_12,pdr_21,pdr_26,pdr\nb,a,1,1,1,.5\na,b,1,1,1,.8\nb,c,0,0,0,1\nc,b,0,0,0,1\n",
        "from,to,etx\nb,a,2.5\nc,b,1\na,c,inf\n",
        "src,dst,x,y,pdr\nb,a,0,0,.5\na,b,1,0,.8\nb,c,0,0,1\nc,b,2,0,1.003\n",
        "node,neighbor,tx,rx,etx\nb,a,250,100,2.5\nb,c,7,7,1\n",
        "id,neighbor,x,y,pdr,etx\nb,a,0,0,.5,2.5\nb,c,0,0,1,1\n",
        "run,tx,rx,pdr\n1,b,a,.5\n1,a,b,.8\n1,b,c,1\n1,c,b,1\n",
        "u,v,prr_uv,prr_vu\nb,a,.5,.8\nb,c,1,1\na,c,.9,\n",
        "src,dst,pdr,pdr_rev\nb,a,.5,.8\nb,c,1,1\n",
        "Local IP\tRemote IP\tLQ\tNLQ\nb\ta\t0.8\t0.5\nb\tc\t1.0\t1.0\n",
        "src,dst,channel,pdr\nb,a,11,.25\nb,a,12,.75\na,b,11,.8\nb,c,11,1\nc,b,11,1\n",
        "src,dst,sent,received\nb,a,10,0\nb,a,30,20\na,b,5,4\nb,c,9,9\nc,b,9,9\na,c,0,0\n",
        "src,dst,tx_count,packets_lost\nb,a,10,5\na,b,5,1\nb,c,9,0\nc,b,9,0\n",
        "src,dst,loss_rate\nb,a,.5\na,b,.2\nb,c,0\nc,b,0\n",
        "src,dst,Loss (%)\nb,a,50\na,b,20\nb,c,0\nc,b,0\n",
        "src,dst,pdr\n,,%\nb,a,50\na,b,80\nb,c,100\nc,b,100\n",
        "src,dst,pdr\nb,a,50%\na,b,80 %\nb,c,100%\nc,b,100%\n",
        ",b,a,c\nb,,0.5,1\nc,1,0,\na,0.8,,0\n",
        "b a c\n0 0.5 1\n0.8 0 0\n1 0 0\n",
        "b a {'prr': np.float64(0.5), 'at': (1, 2)}\na b {'note': \"it's, far\", 'prr': 0.8}\n\
         b c {'prr': 1}\nc b {'prr': 1}\n",
        "b,a,{'etx': 2.5}\nb,c,{'etx': 1.0}\na,c,{'etx': inf}\n",
        r#"{"directed": false, "nodes": [{"id": "c"}], "edges": [{"etx": 2.5, "source": "b", "target": "a"},
           {"source": "b", "target": "c", "etx": 1}, {"source": "a", "target": "c", "etx": Infinity}]}"#,
        r#"{"type": "NetworkCollection", "collection": [{"type": "NetworkRoutes", "routes": []},
           {"type": "NetworkGraph", "metric": "etx_ffeth", "nodes": [{"id": "a", "local_addresses": ["a2"]}],
            "links": [{"source": "b", "target": "a", "cost": 3}, {"source": "b", "target": "a2", "cost": 2.5},
                      {"source": "b", "target": "c", "cost": 0.1}, {"source": "c", "target": "b", "cost": 1}]}]}"#,
        &cooja,
    ] {
        assert_eq!(costs(&read(text, &[])), RIGHT, "{text}");
        assert_eq!(guess(text).as_ref().map(costs), Ok(RIGHT.to_owned()), "{text}");
    }
}

#[test]
fn the_setting_names_what_a_file_leaves_open() {
    for (text, columns) in [
        ("7,b,a,50\n7,a,b,80%\n7,b,c,100\n7,c,b,100\n", "_,src,dst,percent"),
        ("q,u,v\n.5,b,a\n.8,a,b\n1,b,c\n1,c,b\n", "src=u,dst=v,pdr=q"),
        ("b a .5 .8\nb c 1 1\n", "tx,rx,pdr,reverse"),
        ("b a 10 5 8\nb c 10 10 10\n", "src,dst,sent,received,reverse"),
        ("b a {'weight': 2.5}\nb c {'weight': 1}\n", "etx=weight"),
        (",b,a,c\nb,0,2.5,1\na,2.5,0,inf\nc,1,inf,0\n", "etx"),
    ] {
        assert_eq!(costs(&read(text, &[&format!("link_columns={columns}")])), RIGHT, "{text}");
    }
}

#[test]
fn what_was_assumed_is_noted() {
    for (text, links, notice) in [
        ("node1,node2,prr\n1,2,0.5\n2,3,1\n", "1-2 4, 2-3 1", "both ways"),
        ("a b 1\nb a 1\na b 0\n", "a-b 2", "averaged: 1"),
        ("1 2 {}\n2 3 {}\n", "1-2 1, 2-3 1", "every link costs 1"),
        ("0 .5 0 0\n0 0 1 0\n0 0 0 1\n0 0 0 0\n", "0-1 4, 1-2 1, 2-3 1", "both ways"),
        (",0,1\n0,1,.5\n1,.8,1\n", "0-1 2.5", "matrix"),
        ("0,1,2\n0,.5,1\n.8,0,0\n1,0,0\n", "0-1 2.5, 0-2 1", "matrix"),
        ("src,dst,etx\n1E+00,2,1\nNaN,1,2\n", "1-2 1, 1-NaN 2", "\"NaN\" on line 3"),
        ("src,dst,pdr\na,b,1.003\nb,a,1\n", "a-b 1", "just above 1"),
    ] {
        let loaded = guess(text).unwrap_or_else(|error| panic!("{text}\n{error}"));
        assert!(costs(&loaded) == links && has_notice(&loaded, notice), "{text}\n{loaded:?}");
    }
}

#[test]
fn a_k7_burst_that_has_no_row_was_not_heard() {
    // a sent two bursts on channel 11. a→b: ((1 + 0.6)/2 + 0)/2 = 0.4, and a→c: (1/2 + 0)/2 = 0.25.
    // b→a: ((1 + 0.5)/2 + 0.5)/2 = 0.625.
    let trace = "{\"channels\": [11, 12]}\ndatetime,src,dst,channel,mean_rssi,pdr\n\
        t,a,b,11,-70,1\nt,a,b,11,-70,0.6\nt,a,b,26,-70,1\nt,b,a,11,-70,1\nt,b,a,,-70,0.5\n\
        t,a,c,11,-70,1\nt,c,a,,-70,1\n";
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    let wide = format!("\u{feff}{}", trace.replace('\n', "\r"));
    packer.write_all(&wide.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()).unwrap();
    let packed = load(&[("links", &packer.finish().unwrap())], &[]).unwrap().1;
    for loaded in [read(trace, &[]), packed] {
        assert_eq!(costs(&loaded), "a-b 4, a-c 4");
        assert!(
            has_notice(&loaded, "1, the first being line 5") && has_notice(&loaded, "no pdr is 0")
        );
    }
    let with_zeros = read(&format!("{trace}t,b,c,11,,0\n"), &[]);
    assert!(costs(&with_zeros) == "a-b 4, a-c 2" && has_notice(&with_zeros, "mean of its rows"));
    let counted =
        trace.replace("\"channels\": [11, 12]", "\"channel_count\": 2").replace(",26,", ",12,");
    assert_eq!(read(&counted, &[]).delivery_ratios[0], (0, 1, 0.9));
}

#[test]
fn a_cooja_edge_holds_only_on_its_channel() {
    let [low, high] = ["<channel>15</channel>", "<channel>20</channel>"];
    let edges = [("a", "b", low), ("b", "a", high), ("b", "c", low), ("c", "b", "")];
    let loaded = read(&cooja(&edges), &[]);
    assert!(costs(&loaded) == "b-c 2" && has_notice(&loaded, "share no channel: 1"));
}
