//! What one arriving tuple does: travel, probe, and take its place.

use joinbench_model::{Instance, Placement, Table};

use crate::courses::Courses;
use crate::medium::Medium;
use crate::storage::{Member, Storage};
use crate::tuples::Id;
use crate::{Pair, SimError, Tuples};

/// A join in progress.
pub(crate) struct Join<'a> {
    tuples: &'a Tuples,
    pub(crate) storage: Storage,
    /// The id of each table's next tuple.
    pub(crate) next: [Id; 2],
    /// By member: whether the current tuple got there.
    reached: Vec<bool>,
    /// The way from the entry to a static tuple's node.
    descent: Vec<u32>,
}

impl<'a> Join<'a> {
    /// The start of the first round, with the preloaded tuples in store at no charge.
    pub(crate) fn new(
        instance: &Instance,
        tuples: &'a Tuples,
        placement: &Placement,
    ) -> Result<Self, SimError> {
        let mut storage = Storage::new(instance, tuples, placement);
        for table in Table::BOTH {
            for id in 0..tuples.preloaded[table.index()] {
                storage.put(table, id, tuples.value(table, id))?;
            }
        }
        Ok(Join { tuples, storage, next: tuples.preloaded, reached: vec![], descent: vec![] })
    }

    /// Plays the next tuple of `table`. `sink` gets each result that reaches the sink.
    pub(crate) fn arrive(
        &mut self,
        table: Table,
        courses: &mut Courses,
        medium: &mut impl Medium,
        sink: &mut impl FnMut(Table, Pair),
    ) -> Result<(), SimError> {
        let id = self.next[table.index()];
        self.next[table.index()] += 1;
        let holder = self.storage.holder(table, id);
        // Expiry is by age, so the oldest tuple leaves even if its successor is lost on the way.
        if let Some(oldest) = holder.and(id.checked_sub(self.storage.slots(table))) {
            self.storage.take(table, oldest, self.tuples.value(table, oldest));
        }
        let (way, root) = &courses.inbound[table.index()][self.tuples.origin(table, id)];
        let root = *root;
        if !medium.carry(way) {
            return Ok(());
        }
        let is_placed = match holder {
            Some(holder) if self.tuples.windows.is_none() => {
                courses.at_rest[table.index()] || self.deal(root, holder, courses, medium)
            }
            _ => {
                self.flood(table, id, root, courses, medium, sink);
                holder.is_some_and(|holder| self.reached[holder as usize])
            }
        };
        if is_placed { self.storage.put(table, id, self.tuples.value(table, id)) } else { Ok(()) }
    }

    /// Takes a static tuple down the tree only as far as its node.
    fn deal(
        &mut self,
        root: Member,
        holder: Member,
        courses: &mut Courses,
        medium: &mut impl Medium,
    ) -> bool {
        let parents = &courses.trees.rooted_at(root).parents;
        let climb = std::iter::successors(Some(holder), |&member| {
            (member != root).then(|| parents[member as usize])
        });
        self.descent.clear();
        self.descent.extend(climb.map(|member| courses.members[member as usize]));
        self.descent.reverse();
        medium.carry(&self.descent)
    }

    /// Takes a tuple over the whole tree. Each node joins it with what it holds of the other table.
    fn flood(
        &mut self,
        table: Table,
        id: Id,
        root: Member,
        courses: &mut Courses,
        medium: &mut impl Medium,
        sink: &mut impl FnMut(Table, Pair),
    ) {
        let Courses { members, outbound, trees, .. } = courses;
        self.reached.resize(members.len(), false);
        self.reached[root as usize] = true;
        for &[parent, child] in &trees.rooted_at(root).branches {
            self.reached[child as usize] = self.reached[parent as usize]
                && medium.transmit(members[parent as usize], members[child as usize]);
        }
        let partners = self.tuples.predicate.partners(table, self.tuples.value(table, id));
        for range in partners.into_iter().flatten() {
            self.storage.probe(table.other(), range, &self.reached, |member, partner| {
                if medium.carry(&outbound[member]) {
                    sink(table, if table == Table::R { [id, partner] } else { [partner, id] });
                }
            });
        }
    }
}
