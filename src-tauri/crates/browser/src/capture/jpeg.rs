//! Covers areas of a screenshot and scales it to CSS pixels.

use holdpoint_model::Rect;
use image::{ImageResult, Rgb, codecs::jpeg::JpegEncoder, imageops};

pub(super) const SCREENSHOT_QUALITY: u8 = 80;
const COVER_COLOR: Rgb<u8> = Rgb([72, 76, 86]);
/// In CSS pixels, for glyphs that overhang their box.
const COVER_MARGIN: f64 = 1.0;

/// Fills `covered_bounds`, which are in CSS pixels of an image that is `css_width` wide, and divides the size by `device_scale_factor`.
pub(super) fn edit_jpeg(
    jpeg: &[u8],
    covered_bounds: &[Rect],
    css_width: f64,
    device_scale_factor: Option<f64>,
) -> ImageResult<Vec<u8>> {
    let mut pixels = image::load_from_memory(jpeg)?.into_rgb8();
    let (width, height) = pixels.dimensions();
    let scale = f64::from(width) / css_width;
    let to_pixel_range = |start: f64, length: f64, limit: u32| {
        ((start - COVER_MARGIN) * scale) as u32
            ..(((start + length + COVER_MARGIN) * scale).ceil() as u32).min(limit)
    };
    for bounds in covered_bounds {
        for y in to_pixel_range(bounds.y, bounds.height, height) {
            for x in to_pixel_range(bounds.x, bounds.width, width) {
                pixels.put_pixel(x, y, COVER_COLOR);
            }
        }
    }
    if let Some(factor) = device_scale_factor {
        let [width, height] =
            [width, height].map(|side| (f64::from(side) / factor).round().max(1.0) as u32);
        pixels = imageops::thumbnail(&pixels, width, height);
    }
    let mut edited = Vec::new();
    JpegEncoder::new_with_quality(&mut edited, SCREENSHOT_QUALITY).encode_image(&pixels)?;
    Ok(edited)
}
