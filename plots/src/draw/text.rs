//! The one font, and text measured and wrapped in it.

use std::sync::LazyLock;

use plotters::style::{FontDesc, FontStyle, TextStyle, register_font};

use super::pen::PIXELS_PER_POINT;

/// Slightly over 8 pt, so that text stays at 8 pt in a column a little narrower than nominal.
pub const SIZE: f64 = 8.1;
pub const LINE: f64 = 10.0;

/// Verdana has nearly DejaVu's widths, for SVG viewers that lack the font.
const FAMILY: &str = "DejaVu Sans, Verdana, sans-serif";
/// plotters measures with a size that spans ascent to descent: this many ems in DejaVu Sans.
const EMS_PER_MEASURED_SIZE: f64 = 2384.0 / 2048.0;
/// plotters divides font sizes by this when it writes SVG.
const SVG_DIVISOR: f64 = 1.24;

pub fn style() -> TextStyle<'static> {
    font(SIZE * PIXELS_PER_POINT * SVG_DIVISOR).into()
}

fn font(size: f64) -> FontDesc<'static> {
    static REGISTERED: LazyLock<bool> =
        LazyLock::new(|| register_font(FAMILY, FontStyle::Normal, dejavu::sans::regular()).is_ok());
    assert!(*REGISTERED, "the built-in font is valid");
    FontDesc::new(FAMILY.into(), size, FontStyle::Normal)
}

pub fn width(text: &str) -> f64 {
    // Measures are whole numbers, so take them large.
    const ZOOM: f64 = 100.0;
    let measured = font(SIZE * EMS_PER_MEASURED_SIZE * ZOOM).box_size(text);
    measured.map_or(0.0, |(width, _)| f64::from(width) / ZOOM)
}

pub fn widest<'a>(texts: impl IntoIterator<Item = &'a String>) -> f64 {
    texts.into_iter().map(|text| width(text)).fold(0.0, f64::max)
}

pub fn height(lines: &[String]) -> f64 {
    lines.len() as f64 * LINE
}

/// Breaks text into lines no wider than `room`, inside a word if it must. Control characters,
/// which XML cannot hold, count as spaces.
pub fn wrap(text: &str, room: f64) -> Vec<String> {
    let is_break = |c: char| c.is_control() || matches!(c, ' ' | '\u{fffe}' | '\u{ffff}');
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(is_break).filter(|word| !word.is_empty()) {
        match lines.last_mut() {
            Some(line) if width(&format!("{line} {word}")) <= room => *line += &format!(" {word}"),
            _ => lines.extend(split_word(word, room)),
        }
    }
    lines
}

/// Breaks after the punctuation of a variant such as `gradient:starts=8`, or else anywhere.
fn split_word(word: &str, room: f64) -> Vec<String> {
    let atoms = word.split_inclusive([':', ',', '=']).flat_map(|part| {
        let is_whole = width(part) <= room;
        part.split_inclusive(move |_| !is_whole)
    });
    let mut pieces: Vec<String> = Vec::new();
    for atom in atoms {
        match pieces.last_mut() {
            Some(piece) if width(&format!("{piece}{atom}")) <= room => piece.push_str(atom),
            _ => pieces.push(atom.into()),
        }
    }
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_measure_as_the_font_says() {
        let advance = 1303.0 / 2048.0;
        assert!((width("0000") - 4.0 * advance * SIZE).abs() < 0.02);
    }

    #[test]
    fn wrapping_keeps_every_letter_within_the_room() {
        let lines = wrap("a\u{0}b incomprehensibilities of it", 40.0);
        assert!(widest(&lines) <= 40.0);
        assert_eq!(lines.concat().replace(' ', ""), "abincomprehensibilitiesofit");
    }
}
