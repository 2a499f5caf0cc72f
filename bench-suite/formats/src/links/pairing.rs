//! How measurements become a network: ids become nodes, and two directions become a link.

use std::collections::HashMap;

use joinbench_model::{Deployment, Link, Node};

use super::measurements::Measurements;
use crate::error::quoted;
use crate::ids::{IdIndex, lookalike_notice, plain_spelling};
use crate::tally::Tally;
use crate::{FormatError, LinkLayout, LoadedDeployment};

const ONE_WAY_REMEDY: &str = "a link needs a delivery ratio for each direction. If one ratio holds \
                              both ways, set network.symmetric=true";

impl LinkLayout {
    /// Returns a warning with its remedy, if most pairs were lost for being heard one way only.
    pub fn warning(&self) -> Option<String> {
        let (one_way, all) = (self.one_way, self.one_way + self.two_way);
        (one_way > self.two_way).then(|| {
            format!(
                "most pairs of nodes, {one_way} of {all}, are heard one way only, and are left \
                 out; {ONE_WAY_REMEDY}"
            )
        })
    }
}

impl Measurements {
    /// Gives the links to the `known` nodes, or else to their own. `symmetric` is the user's word on
    /// whether a ratio holds both ways, and overrules the format's.
    pub fn into_network(
        mut self,
        known: Option<LoadedDeployment>,
        symmetric: Option<bool>,
    ) -> Result<LoadedDeployment, FormatError> {
        let mut ids = vec![String::new(); self.nodes.len()];
        self.nodes.drain().for_each(|(id, node)| ids[node as usize] = id);
        let (places, mut loaded) = match known {
            Some(known) => (self.places_among(&ids, &known.deployment.ids)?, known),
            None => self.own_nodes(&ids),
        };
        self.directions.retain_mut(|one| match one.ends.map(|node| places[node as usize]) {
            [Some(from), Some(to)] if from != to => {
                one.ends = [from as u32, to as u32];
                true
            }
            _ => false,
        });
        self.merge_repeats();
        let is_symmetric = symmetric.or(self.is_symmetric).unwrap_or_else(|| self.guess_symmetry());
        let links = self.pair_up(is_symmetric, &mut loaded.delivery_ratios);
        self.account_for(links.len())?;
        loaded.link_layout = Some(LinkLayout { two_way: links.len(), ..self.layout });
        loaded.deployment.links = Some(links);
        loaded.notices.extend(self.notices);
        Ok(loaded)
    }

    fn guess_symmetry(&mut self) -> bool {
        let is_each_pair_once =
            self.directions.windows(2).all(|two| two[0].pair() != two[1].pair());
        if is_each_pair_once && self.holds_etx == Some(false) {
            let notice = "no pair is listed in both directions, so each ratio was taken to hold \
                          both ways, as on symmetric links; if not, add the other direction as rows, \
                          or give its column the role reverse in network.link_columns";
            self.notices.push(notice.to_owned());
        }
        is_each_pair_once
    }

    fn pair_up(&mut self, is_symmetric: bool, ratios: &mut Vec<(Node, Node, f64)>) -> Vec<Link> {
        let mut links = Vec::new();
        for pair in self.directions.chunk_by(|a, b| a.pair() == b.pair()) {
            let ([a, b], there) = (pair[0].ends.map(|end| end as Node), pair[0].value);
            let back = pair.get(1).map(|back| back.value);
            let etx = if self.holds_etx == Some(true) {
                // Each end has estimated the same product.
                back.map_or(there, |back| (there * back).sqrt())
            } else {
                let back = back.unwrap_or(if is_symmetric { there } else { 0.0 });
                ratios.extend([(a, b, there), (b, a, back)].into_iter().filter(|one| one.2 > 0.0));
                self.layout.one_way += usize::from((there > 0.0) != (back > 0.0));
                1.0 / (there * back).abs()
            };
            links.extend(etx.is_finite().then(|| Link::new([a, b], etx)));
        }
        links
    }

    /// Tells the user what became of the measurements, and refuses them if they made no link.
    fn account_for(&mut self, links: usize) -> Result<(), FormatError> {
        let (repeats, one_way) = (self.repeats, self.layout.one_way);
        self.notices.extend((repeats > 0).then(|| match self.are_repeats_parallel {
            true => format!("repeated links, of which the cheapest was used: {repeats}"),
            false => format!("repeated measurements of a direction were averaged: {repeats}"),
        }));
        self.notices.extend(self.capped.notice("delivery ratios just above 1 were read as 1"));
        if links == 0 {
            let cause = match one_way {
                0 => "it has no links".to_owned(),
                _ => format!("no two nodes hear each other; {ONE_WAY_REMEDY}"),
            };
            let notes: String = self.notices.iter().map(|note| format!(". Note: {note}")).collect();
            return Err(FormatError::new(cause + &notes));
        }
        Ok(())
    }

    /// Makes one node of all the spellings of an id, and names it by the shortest.
    fn own_nodes(&mut self, ids: &[String]) -> (Vec<Option<Node>>, LoadedDeployment) {
        let (mut nodes, mut names) = (HashMap::new(), Vec::<String>::new());
        let (mut places, mut merged) = (Vec::new(), Tally::default());
        for id in ids {
            let node = *nodes.entry(plain_spelling(id)).or_insert(names.len());
            if let Some(name) = names.get_mut(node) {
                merged.add(|| format!("{} and {}", quoted(name), quoted(id)));
                if id.len() < name.len() {
                    name.clone_from(id);
                }
            } else {
                names.push(id.clone());
            }
            places.push(Some(node));
        }
        let notice = merged.notice("ids read as other spellings of one node");
        let remedy = "; to keep them apart, rename them or list both in network.file";
        self.notices.extend(notice.map(|notice| notice + remedy));
        self.notices.extend(lookalike_notice(&names));
        (places, LoadedDeployment::of(Deployment::unplaced(names)))
    }

    /// Finds each of the measured ids among the `known` ones.
    fn places_among(
        &mut self,
        ids: &[String],
        known: &[String],
    ) -> Result<Vec<Option<Node>>, FormatError> {
        let index = IdIndex::new(known.iter().map(String::as_str));
        let places: Vec<Option<Node>> = ids.iter().map(|id| index.find(id)).collect();
        let (mut lacking, mut respelt) = (Tally::default(), Tally::default());
        for (id, &place) in ids.iter().zip(&places) {
            match place.map(|node| &known[node]) {
                None => lacking.add(|| quoted(id)),
                Some(name) if name == id => {}
                Some(name) => respelt.add(|| format!("{} for {}", quoted(id), quoted(name))),
            }
        }
        if let Some(example) = ids.first().filter(|_| lacking.0 == ids.len()) {
            return Err(FormatError::new(format!(
                "none of its ids, such as {}, is in the position file, whose ids are like {}",
                quoted(example),
                quoted(known.first().map_or("", String::as_str))
            )));
        }
        self.notices
            .extend(lacking.notice("linked nodes left out, as the position file lacks them"));
        self.notices.extend(respelt.notice("ids read as other spellings of the position file's"));
        Ok(places)
    }
}
