//! Numbers as people and spreadsheets write them.

const MISSING: [&str; 10] = ["", "-", "--", "?", "na", "n/a", "#n/a", "nan", "null", "none"];
const GROUPING_ONLY: [char; 4] = ['\u{a0}', '\u{202f}', '\u{2009}', '\''];

/// Whether a cell is empty, or says that it has no value.
pub(crate) fn is_missing(cell: &str) -> bool {
    MISSING.iter().any(|word| word.eq_ignore_ascii_case(cell))
}

/// Whether a cell holds positive infinity, as Python, R, MATLAB or olsrd writes it.
pub(crate) fn is_infinite(cell: &str) -> bool {
    ["inf", "+inf", "infinity", "infinite", "∞"].iter().any(|word| word.eq_ignore_ascii_case(cell))
}

/// Whether a cell is a finite number under either decimal mark.
pub(crate) fn is_number(cell: &str) -> bool {
    with_mark(cell, '.').or_else(|| with_mark(cell, ',')).is_some()
}

/// The cell's value if `mark` is the decimal mark, and the other may separate thousands.
pub(super) fn with_mark(cell: &str, mark: char) -> Option<f64> {
    let finite = |text: &str| text.parse::<f64>().ok().filter(|value| value.is_finite());
    if let (Some(value), '.') = (finite(cell), mark) {
        return Some(value);
    }
    let unsigned = cell.strip_prefix(['-', '\u{2212}']);
    let digits = unsigned.or(cell.strip_prefix('+')).unwrap_or(cell);
    if !digits.starts_with(|first: char| first.is_ascii_digit() || first == mark) {
        return None;
    }
    let (whole, fraction) = digits.split_once(mark).map_or((digits, None), |(a, b)| (a, Some(b)));
    let whole = ungrouped(whole, if mark == '.' { ',' } else { '.' })?;
    let value = match fraction {
        None => finite(&whole)?,
        // In "1, 2" the comma ends a cell.
        Some("") if mark == ',' => return None,
        Some(fraction) => finite(&format!("{whole}.{fraction}"))?,
    };
    Some(if unsigned.is_some() { -value } else { value })
}

/// Joins digits grouped in threes.
fn ungrouped(whole: &str, separator: char) -> Option<String> {
    let mut groups = whole.split(|next| next == separator || GROUPING_ONLY.contains(&next));
    let mut joined = groups.next()?.to_owned();
    let may_lead = (1..=3).contains(&joined.len()) && !joined.starts_with('0');
    for group in groups {
        if !(may_lead && group.len() == 3 && group.bytes().all(|byte| byte.is_ascii_digit())) {
            return None;
        }
        joined += group;
    }
    Some(joined)
}
