//! Text, measured and wrapped in a figure's font.

use plotters::style::{FontDesc, FontStyle, TextStyle};

use super::font::Font;
use super::pen::PIXELS_PER_POINT;

/// The size of text. It is slightly over 8 pt, to stay at 8 pt in a column that is a little narrow.
pub const SIZE: f64 = 8.1;
/// The distance from one line of text to the next.
pub const LINE: f64 = 10.0;

/// plotters divides font sizes by this when it writes SVG.
const SVG_DIVISOR: f64 = 1.24;

pub fn height(lines: &[String]) -> f64 {
    lines.len() as f64 * LINE
}

impl Font {
    pub(super) fn style(&self) -> TextStyle<'_> {
        let size = SIZE * PIXELS_PER_POINT * SVG_DIVISOR;
        FontDesc::new(self.families().into(), size, FontStyle::Normal).into()
    }

    /// Kerning is left out, so the text may be a little narrower.
    pub(super) fn width(&self, text: &str) -> f64 {
        SIZE * text.chars().map(|letter| self.advance(letter)).sum::<f64>()
    }

    pub(super) fn widest<'a>(&self, texts: impl IntoIterator<Item = &'a String>) -> f64 {
        texts.into_iter().map(|text| self.width(text)).fold(0.0, f64::max)
    }

    /// Breaks text into lines no wider than `room`, inside a word if it must. Control characters,
    /// which XML cannot hold, count as spaces.
    pub(super) fn wrap(&self, text: &str, room: f64) -> Vec<String> {
        let is_break = |c: char| c.is_control() || matches!(c, ' ' | '\u{fffe}' | '\u{ffff}');
        let mut lines: Vec<String> = Vec::new();
        for word in text.split(is_break).filter(|word| !word.is_empty()) {
            match lines.last_mut() {
                Some(line) if self.width(&format!("{line} {word}")) <= room => {
                    *line += &format!(" {word}");
                }
                _ => lines.extend(self.split_word(word, room)),
            }
        }
        lines
    }

    /// Breaks after the punctuation of a variant such as `gradient:starts=8`, or else anywhere.
    fn split_word(&self, word: &str, room: f64) -> Vec<String> {
        let atoms = word.split_inclusive([':', ',', '=']).flat_map(|part| {
            let is_whole = self.width(part) <= room;
            part.split_inclusive(move |_| !is_whole)
        });
        let mut pieces: Vec<String> = Vec::new();
        for atom in atoms {
            match pieces.last_mut() {
                Some(piece) if self.width(&format!("{piece}{atom}")) <= room => {
                    piece.push_str(atom)
                }
                _ => pieces.push(atom.into()),
            }
        }
        pieces
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_measure_as_the_font_says() {
        let advance = 1303.0 / 2048.0;
        assert!((Font::default().width("0000") - 4.0 * advance * SIZE).abs() < 0.02);
    }

    #[test]
    fn wrapping_keeps_every_letter_within_the_room() {
        let font = Font::default();
        let lines = font.wrap("a\u{0}b incomprehensibilities of it", 40.0);
        assert!(font.widest(&lines) <= 40.0);
        assert_eq!(lines.concat().replace(' ', ""), "abincomprehensibilitiesofit");
    }
}
