use std::borrow::Cow;

/// A user's text as a CSV cell that no spreadsheet runs as a formula. Numbers stay as they are.
///
/// Quoting is left to the CSV writer.
pub fn csv_cell(text: &str) -> Cow<'_, str> {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@'])
        && !text.parse::<f64>().is_ok_and(f64::is_finite);
    if is_formula || text.starts_with(['\t', '\r']) {
        return Cow::Owned(format!("'{text}"));
    }
    Cow::Borrowed(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_become_text_and_numbers_stay() {
        assert_eq!(csv_cell("=1+1"), "'=1+1");
        assert_eq!(csv_cell("-2+3"), "'-2+3");
        assert_eq!(csv_cell("-2.5e3"), "-2.5e3");
        assert_eq!(csv_cell("mote 7"), "mote 7");
    }
}
