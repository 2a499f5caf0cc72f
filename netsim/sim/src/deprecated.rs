//! Released names that better ones have replaced.

use joinbench_model::{Placement, Plan};

use crate::{Pair, Round, SimError, Simulator, Tuples};

impl Simulator<'_> {
    /// Plays one round of a region.
    #[deprecated(note = "use Simulator::play, which takes any plan")]
    pub fn round(
        &self,
        tuples: &Tuples,
        placement: &Placement,
        observe: impl FnMut(Pair),
    ) -> Result<Round, SimError> {
        self.play(tuples, &Plan::Nodes(placement.clone()), observe)
    }

    /// The former name of [`play`](Self::play).
    #[deprecated(note = "use Simulator::play")]
    pub fn round_of_plan(
        &self,
        tuples: &Tuples,
        plan: &Plan,
        observe: impl FnMut(Pair),
    ) -> Result<Round, SimError> {
        self.play(tuples, plan, observe)
    }

    /// Makes a region valid.
    #[deprecated(note = "use Simulator::mend, which takes any plan")]
    pub fn repair(&self, placement: &Placement) -> Option<Placement> {
        match self.mend(&Plan::Nodes(placement.clone()))? {
            Plan::Nodes(mended) => Some(mended),
            _ => None,
        }
    }

    /// The former name of [`mend`](Self::mend).
    #[deprecated(note = "use Simulator::mend")]
    pub fn repair_plan(&self, plan: &Plan) -> Option<Plan> {
        self.mend(plan)
    }
}
