//! SVG to PDF and PNG, with the figure's own font and none of the system's.

use krilla::configure::{ConfigurationBuilder, PdfVersion};
use krilla::geom::Size;
use krilla::page::PageSettings;
use krilla::{Document, SerializeSettings};
use krilla_svg::{SurfaceExt, SvgSettings};
use resvg::tiny_skia::{Color, Pixmap, Transform};
use resvg::usvg::{Options, Tree};

use super::font::Font;
use crate::PlotError;

const POINTS_PER_INCH: f32 = 72.0;

fn parse(svg: &str, font: &Font) -> Result<Tree, PlotError> {
    let mut options = Options { dpi: POINTS_PER_INCH, ..Options::default() };
    for source in font.sources() {
        options.fontdb_mut().load_font_source(source);
    }
    Tree::from_str(svg, &options).map_err(PlotError::new)
}

/// One page of the figure's size, with the font's used glyphs embedded.
pub fn pdf(svg: &str, font: &Font) -> Result<Vec<u8>, PlotError> {
    let tree = parse(svg, font)?;
    let size = Size::from_wh(tree.size().width(), tree.size().height())
        .ok_or_else(|| PlotError::new("the figure has no area"))?;
    // pdfLaTeX warns of every figure in a later version than its own.
    let configuration = ConfigurationBuilder::new().with_version(PdfVersion::Pdf15).finish();
    let configuration = configuration.map_err(|error| PlotError::new(format!("{error:?}")))?;
    let mut document =
        Document::new_with(SerializeSettings { configuration, ..Default::default() });
    let mut page = document.start_page_with(PageSettings::new(size));
    let mut surface = page.surface();
    surface.draw_svg(&tree, size, SvgSettings::default());
    surface.finish();
    page.finish();
    document.finish().map_err(|error| PlotError::new(format!("{error:?}")))
}

pub fn png(svg: &str, font: &Font, dots_per_inch: u32) -> Result<Vec<u8>, PlotError> {
    let tree = parse(svg, font)?;
    let zoom = dots_per_inch as f32 / POINTS_PER_INCH;
    let pixels = |points: f32| (points * zoom).round() as u32;
    let mut image = Pixmap::new(pixels(tree.size().width()), pixels(tree.size().height()))
        .ok_or_else(|| PlotError::new("the figure has no area"))?;
    // The last row and column may be only partly covered, and would come out grey.
    image.fill(Color::WHITE);
    resvg::render(&tree, Transform::from_scale(zoom, zoom), &mut image.as_mut());

    // The resolution is recorded, so that a word processor places the image at its true size.
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, image.width(), image.height());
    let per_metre = (f64::from(dots_per_inch) / 0.0254).round() as u32;
    let unit = png::Unit::Meter;
    encoder.set_pixel_dims(Some(png::PixelDimensions { xppu: per_metre, yppu: per_metre, unit }));
    encoder.set_color(png::ColorType::Rgb);
    let (pixels, _) = image.data().as_chunks();
    let opaque: Vec<_> = pixels.iter().map(|&[red, green, blue, _]| [red, green, blue]).collect();
    let mut writer = encoder.write_header().map_err(PlotError::new)?;
    writer.write_image_data(opaque.as_flattened()).map_err(PlotError::new)?;
    writer.finish().map_err(PlotError::new)?;
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::draw::Canvas;
    use crate::draw::sheet::page;

    fn blank() -> String {
        page(&Canvas::new(&Font::default(), None, 10.0, None), |_| Ok(())).unwrap()
    }

    #[test]
    fn a_pdf_has_the_version_that_pdflatex_writes() {
        assert!(pdf(&blank(), &Font::default()).unwrap().starts_with(b"%PDF-1.5"));
    }

    #[test]
    fn a_blank_page_is_white_to_its_edges() {
        let image = Pixmap::decode_png(&png(&blank(), &Font::default(), 100).unwrap());
        assert!(image.unwrap().data().iter().all(|&byte| byte == u8::MAX));
    }
}
