//! Image operations for the debugger: crops and pixel differences.

use crate::error::ServiceError;
use holdpoint_model::Rect;
use image::{Rgb, RgbImage, codecs::jpeg::JpegEncoder, imageops};

/// A smaller difference in a colour channel is JPEG noise.
const NOISE_THRESHOLD: u8 = 32;
/// Changes are highlighted in squares of this size, so that one changed character is visible.
const CELL_SIZE: u32 = 8;
const HIGHLIGHT_COLOR: Rgb<u8> = Rgb([255, 40, 90]);
const CROP_MARGIN: f64 = 8.0;
const JPEG_QUALITY: u8 = 90;

pub(super) fn decode_image(bytes: &[u8]) -> Result<RgbImage, ServiceError> {
    let image = image::load_from_memory(bytes)
        .map_err(|error| ServiceError::ScreenshotUnreadable(error.into()))?;
    Ok(image.into_rgb8())
}

pub(super) fn encode_jpeg(image: &RgbImage) -> Result<Vec<u8>, ServiceError> {
    let mut bytes = Vec::new();
    JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY)
        .encode_image(image)
        .map_err(|error| ServiceError::ScreenshotUnreadable(error.into()))?;
    Ok(bytes)
}

/// Tints each cell of `after` in which any pixel differs from `before`.
pub(super) fn highlight_changes(before: &RgbImage, mut after: RgbImage) -> RgbImage {
    let (width, height) = after.dimensions();
    for top in (0..height).step_by(CELL_SIZE as usize) {
        for left in (0..width).step_by(CELL_SIZE as usize) {
            let cell = (top..height.min(top + CELL_SIZE))
                .flat_map(|y| (left..width.min(left + CELL_SIZE)).map(move |x| (x, y)));
            if cell
                .clone()
                .any(|(x, y)| has_pixel_changed(before.get_pixel_checked(x, y), after[(x, y)]))
            {
                for position in cell {
                    after[position] = tint_pixel(after[position]);
                }
            }
        }
    }
    after
}

fn has_pixel_changed(before: Option<&Rgb<u8>>, after: Rgb<u8>) -> bool {
    before.is_none_or(|before| {
        (0..3).any(|channel| before[channel].abs_diff(after[channel]) > NOISE_THRESHOLD)
    })
}

fn tint_pixel(pixel: Rgb<u8>) -> Rgb<u8> {
    Rgb(std::array::from_fn(|channel| {
        pixel[channel] / 3 * 2 + HIGHLIGHT_COLOR[channel] / 3
    }))
}

/// Returns the part of `image` within `CROP_MARGIN` of `bounds`.
pub(super) fn crop_image(image: &RgbImage, bounds: Rect) -> Result<RgbImage, ServiceError> {
    // The casts saturate at zero, and `crop_imm` clamps to the image's size.
    let left = (bounds.x - CROP_MARGIN) as u32;
    let top = (bounds.y - CROP_MARGIN) as u32;
    let right = (bounds.x + bounds.width + CROP_MARGIN) as u32;
    let bottom = (bounds.y + bounds.height + CROP_MARGIN) as u32;
    let cropped = imageops::crop_imm(
        image,
        left,
        top,
        right.saturating_sub(left),
        bottom.saturating_sub(top),
    )
    .to_image();
    if cropped.is_empty() {
        return Err(ServiceError::CropOutOfBounds);
    }
    Ok(cropped)
}

#[cfg(test)]
mod tests {
    use super::*;
    use holdpoint_model::{ErrorCode, ErrorReport};

    const GREY: Rgb<u8> = Rgb([120; 3]);

    #[test]
    fn only_the_cell_that_changed_is_highlighted() {
        let before = RgbImage::from_pixel(30, 20, GREY);
        let mut after = before.clone();
        after[(25, 17)] = Rgb([0; 3]);
        after[(2, 2)] = Rgb([130; 3]);
        let highlighted = highlight_changes(&before, after.clone());
        let tinted: Vec<_> = highlighted
            .enumerate_pixels()
            .filter(|(x, y, pixel)| **pixel != after[(*x, *y)])
            .map(|(x, y, _)| (x, y))
            .collect();
        assert_eq!((tinted.len(), tinted[0]), (6 * 4, (24, 16)));
    }

    #[test]
    fn a_crop_stops_at_the_edges_and_refuses_what_is_outside() {
        let screenshot = RgbImage::from_pixel(100, 50, GREY);
        assert_eq!(
            crop_image(
                &screenshot,
                Rect {
                    x: -5.0,
                    y: 30.0,
                    width: 20.0,
                    height: 90.0
                }
            )
            .unwrap()
            .dimensions(),
            (23, 28)
        );
        assert_eq!(
            crop_image(
                &screenshot,
                Rect {
                    x: 0.0,
                    y: 400.0,
                    width: 20.0,
                    height: 20.0
                }
            )
            .map_err(ErrorReport::from)
            .unwrap_err()
            .code,
            ErrorCode::NotFound
        );
    }
}
