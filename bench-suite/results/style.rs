//! Reading a style file, and the font that it names.

use std::fs;
use std::path::Path;

use joinbench_formats::{FormatError, from_table, locate_key, read_table};
use joinbench_plots::{Font, StyleSheet};

/// Even a font with every Chinese character is smaller than this.
const MAX_FONT_BYTES: u64 = 32 << 20;

/// Reads a style file. A font's path in it is relative to the file's own folder.
pub fn read_style(path: &Path) -> Result<StyleSheet, FormatError> {
    let mut table = read_table(path)?;
    let font_file = table.get("font").and_then(|font| font.as_str()).map(Path::new);
    let font_file = font_file.filter(|font| font.extension().is_some());
    let font = font_file.map(|font| read_font(&path.with_file_name("").join(font))).transpose();
    let font = font.map_err(|error| locate_key(error.at_key("font"), path))?;
    if font.is_some() {
        table.remove("font");
    }
    let mut sheet: StyleSheet = from_table(table).map_err(|error| locate_key(error, path))?;
    sheet.font = font.unwrap_or(sheet.font);
    Ok(sheet)
}

fn read_font(path: &Path) -> Result<Font, FormatError> {
    let unusable = |cause: String| FormatError::new(format!("{}: {cause}", path.display()));
    let unreadable = |error| unusable(format!("cannot be read: {error}"));
    let file = fs::metadata(path).map_err(unreadable)?;
    if !file.is_file() || file.len() > MAX_FONT_BYTES {
        return Err(unusable(format!("a font is a file of at most {} MB", MAX_FONT_BYTES >> 20)));
    }
    Font::from_bytes(fs::read(path).map_err(unreadable)?).map_err(|it| unusable(it.to_string()))
}
