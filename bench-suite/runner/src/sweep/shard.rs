//! A part of a sweep, and the runs that it still has to do.

use std::str::FromStr;

/// One of several parts of a sweep. Each takes every `count`th instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// The shard's place among all, counted from 1.
    pub(super) number: usize,
    pub(super) count: usize,
}

impl Shard {
    /// The shard that takes every instance.
    pub const WHOLE: Shard = Shard { number: 1, count: 1 };
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text
            .split_once('/')
            .and_then(|(i, n)| i.trim().parse().ok().zip(n.trim().parse().ok()));
        match numbers {
            Some((number, count)) if (1..=count).contains(&number) => Ok(Shard { number, count }),
            _ => Err("give I/N with I from 1 to N, such as 2/8"),
        }
    }
}

/// The runs of a shard that are still to do.
#[derive(Debug, Default)]
pub struct Pending {
    /// Instances, each with the indices of its missing planners.
    pub(super) work: Vec<(usize, Vec<usize>)>,
    pub(super) saved: usize,
    pub(super) saved_failures: usize,
}

impl Pending {
    /// How many runs are still to do.
    pub fn runs(&self) -> usize {
        self.work.iter().map(|(_, planners)| planners.len()).sum()
    }

    /// How many of the shard's runs are saved already.
    pub fn saved(&self) -> usize {
        self.saved
    }

    /// How many of the saved runs had failed.
    pub fn saved_failures(&self) -> usize {
        self.saved_failures
    }
}
