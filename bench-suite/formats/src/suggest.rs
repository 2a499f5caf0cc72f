//! What a misspelt name probably meant.

use crate::error::quoted;

/// The known name that `given` is most like, if it is like any.
pub fn nearest_name<'a>(given: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // No name is this long, and comparing takes time in proportion to the length.
    let given: String = given.trim().chars().take(100).flat_map(char::to_lowercase).collect();
    let scored = known.into_iter().map(|name| (likeness(&given, &name.to_lowercase()), name));
    let best = scored.reduce(|best, next| if next.0 > best.0 { next } else { best })?;
    (best.0 >= 0.5).then_some(best.1)
}

fn likeness(a: &str, b: &str) -> f64 {
    let is_part = a.len().min(b.len()) >= 3 && (a.contains(b) || b.contains(a));
    strsim::normalized_damerau_levenshtein(a, b).max(if is_part { 0.5 } else { 0.0 })
}

/// A message such as `unknown key "radus"; did you mean "radius"? The choices are: ...`.
pub fn unknown_name(kind: &str, given: &str, known: &[&str]) -> String {
    let unknown = format!("unknown {kind} {}", quoted(given));
    let shown = &known[..known.len().min(100)];
    let choices = shown.join(", ") + if shown.len() < known.len() { ", ..." } else { "" };
    match nearest_name(given, known.iter().copied()) {
        Some(name) => format!("{unknown}; did you mean {name:?}? The choices are: {choices}"),
        None if known.is_empty() => format!("{unknown}; remove it"),
        None => format!("{unknown}; the choices are: {choices}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suggests_only_what_is_near() {
        let known = ["radius", "routing", "memory", "center"];
        assert_eq!(nearest_name("raduis", known), Some("radius"));
        assert_eq!(nearest_name("Centre", known), Some("center"));
        assert_eq!(nearest_name("memory_per_node", known), Some("memory"));
        assert_eq!(nearest_name("zebra", known), None);
    }
}
