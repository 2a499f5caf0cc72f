//! What a user must know before trusting any result on an instance.

use joinbench_formats::LinkLayout;

use crate::Loaded;

impl Loaded {
    /// Each way in which the instance is probably not the one that the user meant, with its remedy.
    pub fn warnings(&self) -> Vec<String> {
        let one_way = self.link_layout.as_ref().and_then(LinkLayout::warning);
        one_way.into_iter().chain(self.most_left_out()).chain(self.cut_off_places()).collect()
    }

    /// Says so if the largest component, which alone takes part, has under half of the nodes.
    fn most_left_out(&self) -> Option<String> {
        let instance = &self.problem.instance;
        let (kept, left_out) = (instance.network.node_count(), instance.left_out.len());
        let remedy = match &self.link_layout {
            _ if instance.network.is_unit_disk() => "raise network.radius",
            None => "raise network.shadowing.power or network.max_etx",
            Some(links) if links.one_way > 0 => {
                "raise network.max_etx, or set network.symmetric=true if the pairs that are heard \
                 one way only are links"
            }
            Some(_) => "raise network.max_etx; inspect shows what each value connects",
        };
        (left_out > kept).then(|| {
            format!(
                "most nodes, {left_out} of {}, are left out, as only the largest component takes \
                 part; to connect more of them, {remedy}",
                left_out + kept
            )
        })
    }

    /// Says which places lie outside the largest component, since another node then stands in for them.
    fn cut_off_places(&self) -> impl Iterator<Item = String> {
        let instance = &self.problem.instance;
        let (network, [r, s]) = (&instance.network, &instance.tables);
        let places = [
            ("the sink", instance.sink_is_cut_off, instance.sink, instance.sink_moved),
            ("R", r.is_cut_off, r.nodes[0], r.moved),
            ("S", s.is_cut_off, s.nodes[0], s.moved),
        ];
        let key = if network.is_unit_disk() { "radius" } else { "max_etx" };
        places.into_iter().filter(|place| place.1).map(move |(place, _, node, moved)| {
            // Three digits are enough, in any unit of length.
            let decimals = (2.0 - moved.log10().floor()).clamp(0.0, 15.0) as usize;
            let away = if moved > 0.0 { format!(", {moved:.decimals$} away,") } else { String::new() };
            format!(
                "{place} is cut off from the network, so node {:?}{away} stands in for it; a larger \
                 network.{key} may connect it",
                network.id(node),
            )
        })
    }
}
