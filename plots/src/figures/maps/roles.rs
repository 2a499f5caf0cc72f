//! What each node does in a plan.

use std::collections::{BTreeMap, BTreeSet};

use joinbench_records::{Part, Run, Shift};

/// The ids of a plan's nodes. Those of a schedule are those of all its shifts.
#[derive(Default)]
pub struct Roles<'a> {
    pub region: Vec<&'a String>,
    /// For each store of an open plan, whether it holds R and whether it holds S.
    stores: BTreeMap<&'a String, [bool; 2]>,
    /// Where R and S enter.
    pub entries: [BTreeSet<&'a String>; 2],
}

impl<'a> Roles<'a> {
    pub fn of_run(run: &'a Run) -> Self {
        let mut roles = Roles::default();
        if run.shifts.is_empty() {
            roles.add(&run.region, [&run.entry_r, &run.entry_s], &run.parts);
        }
        run.shifts.iter().for_each(|shift| roles.add_shift(shift));
        let mut seen = BTreeSet::new();
        roles.region.retain(|&id| seen.insert(id));
        roles
    }

    pub fn of_shift(shift: &'a Shift) -> Self {
        let mut roles = Roles::default();
        roles.add_shift(shift);
        roles
    }

    fn add_shift(&mut self, shift: &'a Shift) {
        self.add(&shift.region, [&shift.entry_r, &shift.entry_s], &shift.parts);
    }

    fn add(&mut self, region: &'a [String], entries: [&'a Option<String>; 2], parts: &'a [Part]) {
        if parts.is_empty() {
            self.region.extend(region);
            self.entries.iter_mut().zip(entries).for_each(|(all, entry)| all.extend(entry));
        }
        for part in parts {
            self.entries[0].extend(&part.r.entry);
            self.entries[1].extend(&part.s.entry);
            for (id, quotas) in &part.stores {
                let [r, s] = self.stores.entry(id).or_default();
                (*r, *s) = (*r || quotas.r > 0, *s || quotas.s > 0);
            }
        }
    }

    /// The stores that hold just these tables.
    pub fn stores(&self, tables: [bool; 2]) -> Vec<&'a String> {
        self.stores.iter().filter(|&(_, &held)| held == tables).map(|(&id, _)| id).collect()
    }

    /// Each id under the name of its role, for the CSV. A store is part of the `region` too.
    pub fn named(&self) -> Vec<(&'static str, &'a String)> {
        let holding =
            |table: usize| self.stores.iter().filter(move |it| it.1[table]).map(|it| *it.0);
        let region = self.region.iter().chain(self.stores.keys()).map(|&id| ("region", id));
        let [r, s] = &self.entries;
        region
            .chain(r.iter().map(|&id| ("entry_r", id)))
            .chain(s.iter().map(|&id| ("entry_s", id)))
            .chain(holding(0).map(|id| ("store_r", id)))
            .chain(holding(1).map(|id| ("store_s", id)))
            .collect()
    }
}
