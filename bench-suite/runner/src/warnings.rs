//! What a user must know before trusting any result on an instance.

use crate::Loaded;

impl Loaded {
    /// Each way in which the instance is probably not the one that the user meant, with its remedy.
    pub fn warnings(&self) -> Vec<String> {
        self.cut_off_places().collect()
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
