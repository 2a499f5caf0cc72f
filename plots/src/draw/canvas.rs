//! The size and font that a figure is drawn in.

use super::font::Font;
use super::text;

/// The text of an IEEE or ACM page is at least 620 points high. The rest is for the caption.
const PAGE_HEIGHT: f64 = 560.0;

/// Layout always works with text of one size. For another size, the figure is laid out on a smaller
/// or larger canvas and then zoomed to its printed width, so that its marks keep in proportion.
pub struct Canvas<'a> {
    pub(super) font: &'a Font,
    pub(super) width: f64,
    /// The height that the reader asked for.
    pub(super) height: Option<f64>,
    /// The printed length of one unit of the layout, in points.
    pub(super) zoom: f64,
    /// A line of text for the bottom of every page.
    pub footnote: &'a str,
}

impl<'a> Canvas<'a> {
    /// Takes the sizes as they are printed, in points.
    pub fn new(font: &'a Font, font_size: Option<f64>, width: f64, height: Option<f64>) -> Self {
        let zoom = font_size.map_or(1.0, |size| size / text::SIZE);
        let height = height.map(|height| height / zoom);
        Canvas { font, width: width / zoom, height, zoom, footnote: "" }
    }

    pub(super) fn page_height(&self) -> f64 {
        PAGE_HEIGHT / self.zoom
    }
}
