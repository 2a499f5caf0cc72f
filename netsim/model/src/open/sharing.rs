//! Why a plan of several parts could overfill one of them, or state a share that it does not carry.

use std::collections::HashSet;

use super::keys::Allotment;
use super::{OpenPlan, OpenPlanError};
use crate::{Instance, Table};

/// The shares of the parts that name their keys may be off by this much in all, for rounding.
const NAMED_SLACK: f64 = 0.01;
/// A hash meets the shares only roughly, so it may send this share of the tuples to other parts.
const HASHED_SLACK: f64 = 0.1;
/// A part's run of synthetic keys may miss its share by one key, and by this share beside.
const RUN_SLACK: f64 = 0.01;

impl OpenPlan {
    /// Checks that each key has one part, which has room for it and counts it in its share.
    pub(super) fn validate_keys(&self, instance: &Instance) -> Result<(), OpenPlanError> {
        let mut seen = HashSet::new();
        let mut keys = self.parts.iter().flat_map(|part| part.keys.iter().flatten());
        if let Some(key) = keys.find(|&key| !seen.insert(key)) {
            let fault = format!("the key {key:?} is named twice; give it to one part");
            return Err(OpenPlanError::new("parts", fault));
        }
        let stated = self.stated();
        let needs = self.needs(instance, &stated);
        require_room(instance, &stated, &needs)?;
        self.require_true_shares(instance, &needs)
    }

    /// The cost weighs each part by its share, so a false share would give a false cost.
    fn require_true_shares(
        &self,
        instance: &Instance,
        needs: &[Allotment],
    ) -> Result<(), OpenPlanError> {
        let error = |part: usize| (self.parts[part].share - needs[part].share).abs();
        let all = 0..needs.len();
        let named = all.clone().filter(|&part| self.parts[part].keys.is_some());
        let (suspects, advice): (Vec<usize>, _) = if instance.keys().is_none() {
            let slack = 1.0 / instance.query.key_count() as f64 + RUN_SLACK;
            let advice = "the other parts have no room for their shares in whole keys";
            (all.filter(|&part| error(part) > slack).collect(), advice)
        } else if named.clone().map(error).sum::<f64>() > NAMED_SLACK {
            (named.collect(), "give that share")
        } else if all.clone().map(error).sum::<f64>() / 2.0 > HASHED_SLACK {
            (all.collect(), "name each part's keys, and give their share")
        } else {
            return Ok(());
        };
        let worst = suspects.into_iter().rev().max_by(|&a, &b| error(a).total_cmp(&error(b)));
        worst.map_or(Ok(()), |part| {
            let (stated, real) = (self.parts[part].share, needs[part].share);
            let fault = format!(
                "it is {stated}, but the keys that fall to this part have {real:.4} of the tuples, \
                 so the cost would be false; {advice}"
            );
            Err(OpenPlanError::new(format!("parts[{part}].share"), fault))
        })
    }
}

fn require_room(
    instance: &Instance,
    stated: &[Allotment],
    needs: &[Allotment],
) -> Result<(), OpenPlanError> {
    for (part, (stated, need)) in stated.iter().zip(needs).enumerate() {
        let is_short = |table: &Table| stated.room[table.index()] < need.room[table.index()];
        let Some(table) = Table::BOTH.into_iter().find(is_short) else { continue };
        let (room, needed) = (stated.room[table.index()], need.room[table.index()]);
        let cause = if instance.keys().is_some() {
            format!("this part's keys have {needed} of its tuples at their fullest")
        } else {
            let keys = instance.query.key_count();
            let own = (need.share * keys as f64).round();
            format!(
                "keys are whole, and this part's {own} of the {keys} have {needed} of its tuples"
            )
        };
        let fault = format!(
            "the quotas for {table} add up to {room}, but {cause}, so results would be lost"
        );
        return Err(OpenPlanError::new(format!("parts[{part}].stores"), fault));
    }
    Ok(())
}
