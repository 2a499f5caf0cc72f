//! Matching the ids of nodes that two programs have spelt differently.

use std::borrow::Cow;
use std::collections::HashMap;

use crate::error::quoted;
use crate::tally::Tally;

/// Returns what every spelling of an id has in common. It is the same for `7`, `07` and `7.0`, for
/// `m01` and `M1`, and for a MAC address in either letter case, with colons or with hyphens.
///
/// A single letter keeps its case, since small graphs use both `a` and `A` as names.
pub(crate) fn plain_spelling(id: &str) -> Cow<'_, str> {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let mut plain = Cow::Borrowed(match id.split_once('.') {
        Some((whole, zeros)) if is_digits(whole) && zeros.bytes().all(|byte| byte == b'0') => whole,
        _ => id,
    });
    if id.len() > 1 && id.contains(char::is_uppercase) {
        plain = plain.to_lowercase().into();
    }
    let stem = plain.trim_end_matches(|next: char| next.is_ascii_digit());
    let is_address = stem.chars().all(|next| next.is_ascii_hexdigit() || "-:.".contains(next));
    if is_address && stem.matches('-').count() >= 5 {
        return plain.replace('-', ":").into();
    }
    // Within an address or after a point, a zero is a digit like any other.
    let number = &plain[stem.len()..];
    if number.starts_with('0') && (stem.is_empty() || !(is_address || stem.ends_with('.'))) {
        let zeros = number.len() - number.trim_start_matches('0').len().max(1);
        return format!("{stem}{}", &number[zeros..]).into();
    }
    plain
}

/// Finds nodes by their exact id, or else by another spelling that fits only one of them.
pub(crate) struct IdIndex<'a> {
    exact: HashMap<&'a str, usize>,
    /// The plain spellings that differ from their id. `None` marks one that several ids share.
    respelt: HashMap<Cow<'a, str>, Option<usize>>,
}

impl<'a> IdIndex<'a> {
    /// Numbers the ids from 0, in their order.
    pub fn new(ids: impl Iterator<Item = &'a str> + Clone) -> Self {
        let exact: HashMap<&str, usize> = ids.clone().zip(0..).collect();
        let mut respelt = HashMap::new();
        for (node, id) in ids.enumerate() {
            let plain = plain_spelling(id);
            if plain != id {
                let alone = (!exact.contains_key(&*plain)).then_some(node);
                respelt.entry(plain).and_modify(|shared| *shared = None).or_insert(alone);
            }
        }
        IdIndex { exact, respelt }
    }

    pub fn count(&self) -> usize {
        self.exact.len()
    }

    pub fn has_exactly(&self, id: &str) -> bool {
        self.exact.contains_key(id)
    }

    pub fn find(&self, id: &str) -> Option<usize> {
        self.exact.get(id).copied().or_else(|| {
            let plain = plain_spelling(id);
            self.respelt.get(&*plain).copied().unwrap_or_else(|| self.exact.get(&*plain).copied())
        })
    }
}

/// Returns a notice if some of these separate nodes have ids that could be spellings of one.
pub(crate) fn lookalike_notice(ids: &[String]) -> Option<String> {
    fn loose(id: &str) -> Cow<'_, str> {
        if id.len() == 1 { id.to_lowercase().into() } else { plain_spelling(id) }
    }
    let respelt = ids.iter().map(|id| (loose(id), id)).filter(|(plain, id)| plain != *id);
    let respelt: HashMap<Cow<str>, &String> = respelt.collect();
    let mut twins = Tally::default();
    for id in ids.iter().filter(|_| !respelt.is_empty()) {
        if let Some(other) = respelt.get(&loose(id)).filter(|&&other| other != id) {
            twins.add(|| format!("{} and {}", quoted(id), quoted(other)));
        }
    }
    twins.notice("ids read as separate nodes, though they differ only in zeros or letter case")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_id_agree_and_other_ids_do_not() {
        let same = [("07", "7"), ("7.00", "007"), ("00", "0"), ("M3-01", "m3-1")];
        for (one, other) in same.into_iter().chain([("05-43-32-FF-02-D9", "05:43:32:ff:02:d9")]) {
            assert_eq!(plain_spelling(one), plain_spelling(other));
        }
        let apart = [("70", "7"), ("1.05", "1.5"), ("1.10", "1.1"), ("a", "A"), ("0a01", "0a1")];
        for (one, other) in apart {
            assert_ne!(plain_spelling(one), plain_spelling(other));
        }
    }

    #[test]
    fn a_spelling_that_fits_two_nodes_finds_neither() {
        let index = IdIndex::new(["07", "7", "08"].into_iter());
        let found = ["07", "7", "007", "8"].map(|id| index.find(id));
        assert_eq!(found, [Some(0), Some(1), None, Some(2)]);
    }
}
