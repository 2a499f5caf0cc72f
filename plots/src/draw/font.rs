//! The font of a figure: its name, its file, and the width of each letter.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use resvg::usvg::fontdb::{Database, Source};
use serde::Deserialize;

use crate::PlotError;

/// Verdana has nearly DejaVu's widths, for SVG viewers that lack the font.
const FALLBACKS: &str = "DejaVu Sans, Verdana, sans-serif";

static SANS: LazyLock<Font> = LazyLock::new(|| Font::built_in(dejavu::sans::regular()));
static SERIF: LazyLock<Font> = LazyLock::new(|| Font::built_in(dejavu::serif::regular()));

type Bytes = Arc<Cow<'static, [u8]>>;

/// The font of figures. The default is DejaVu Sans, which also supplies the letters that another
/// font lacks. It deserializes from `"sans"` or `"serif"`.
#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct Font(Arc<Face>);

struct Face {
    family: String,
    /// The value of SVG's `font-family`.
    families: String,
    bytes: Bytes,
    /// The width of each letter, as a share of the type's size.
    advances: HashMap<char, f64>,
}

impl Font {
    /// Takes the content of a TrueType or OpenType file.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Font, PlotError> {
        Font::parse(Arc::new(bytes.into())).ok_or_else(|| {
            PlotError::new("this is not a TrueType or OpenType font with a plain name and digits")
        })
    }

    fn built_in(bytes: &'static [u8]) -> Font {
        Font::parse(Arc::new(bytes.into())).expect("the built-in fonts are valid")
    }

    fn parse(bytes: Bytes) -> Option<Font> {
        let mut database = Database::new();
        database.load_font_source(Source::Binary(bytes.clone()));
        let (family, _) = database.faces().next()?.families.first()?.clone();
        // The name is written into SVG and CSS as it is.
        family.chars().all(|c| c.is_alphanumeric() || " -_.".contains(c)).then_some(())?;

        let face = ttf_parser::Face::parse(&bytes, 0).ok()?;
        let advance = |letter: char| {
            let units = face.glyph_hor_advance(face.glyph_index(letter)?)?;
            Some((letter, f64::from(units) / f64::from(face.units_per_em())))
        };
        let mut advances = HashMap::new();
        for table in face.tables().cmap?.subtables.into_iter().filter(|it| it.is_unicode()) {
            table.codepoints(|code| advances.extend(char::from_u32(code).and_then(advance)));
        }
        advances.get(&'0')?;
        let families = match FALLBACKS.starts_with(&format!("{family},")) {
            true => FALLBACKS.to_owned(),
            false => format!("'{family}', {FALLBACKS}"),
        };
        Some(Font(Arc::new(Face { family, families, bytes, advances })))
    }

    pub(crate) fn family(&self) -> &str {
        &self.0.family
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.0.bytes
    }

    pub(super) fn families(&self) -> &str {
        &self.0.families
    }

    /// This font and the one that stands in for its missing letters.
    pub(super) fn sources(&self) -> [Source; 2] {
        [self, &SANS].map(|font| Source::Binary(font.0.bytes.clone()))
    }

    /// A letter that neither font has is taken to be as wide as the type is high.
    pub(super) fn advance(&self, letter: char) -> f64 {
        [self, &SANS].iter().find_map(|font| font.0.advances.get(&letter).copied()).unwrap_or(1.0)
    }
}

impl Default for Font {
    fn default() -> Font {
        SANS.clone()
    }
}

impl TryFrom<String> for Font {
    type Error = String;

    fn try_from(name: String) -> Result<Font, String> {
        match name.trim().to_ascii_lowercase().as_str() {
            "sans" | "sans-serif" | "dejavu sans" => Ok(SANS.clone()),
            "serif" | "dejavu serif" => Ok(SERIF.clone()),
            _ => Err(format!(
                "{name:?} is not built in; give \"sans\", \"serif\" or the path of a .ttf or .otf file"
            )),
        }
    }
}

impl PartialEq for Font {
    fn eq(&self, other: &Font) -> bool {
        self.bytes() == other.bytes()
    }
}

impl std::fmt::Debug for Font {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_tuple("Font").field(&self.family()).finish()
    }
}
