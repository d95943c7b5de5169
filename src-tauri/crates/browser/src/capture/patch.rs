//! Crops a frame to the part that changed. Most changes are small, and a web view's cost grows with the pixels that it receives.

use base64::{Engine, prelude::BASE64_STANDARD};
use image::{ImageFormat, RgbImage, codecs::jpeg::JpegEncoder, imageops};
use serde::Serialize;
use std::sync::Arc;

/// A crop along JPEG's own blocks loses almost nothing when it is encoded again.
const BLOCK_SIDE: u32 = 16;
const PATCH_QUALITY: u8 = 92;
/// Encoding more than this fraction of a frame again costs more than it saves.
const MAX_PATCH_FRACTION: f64 = 0.25;

/// An image to draw over all earlier ones.
#[derive(Serialize)]
pub(super) struct Patch {
    /// In base64.
    jpeg: Arc<str>,
    /// The top left corner of a crop. `None` for a key frame.
    #[serde(rename = "at")]
    origin: Option<[u32; 2]>,
}

/// Encodes each frame for one subscriber, against the previous one.
#[derive(Default)]
pub(super) struct PatchEncoder {
    previous_frame: RgbImage,
}

impl PatchEncoder {
    /// `jpeg` is in base64. Returns `None` if no pixel changed, or the frame is corrupt.
    pub fn encode_frame(&mut self, jpeg: Arc<str>) -> Option<Patch> {
        self.create_patch(jpeg).unwrap_or_else(|error| {
            tracing::warn!(%error, "a screencast frame was dropped");
            None
        })
    }

    fn create_patch(
        &mut self,
        jpeg: Arc<str>,
    ) -> Result<Option<Patch>, Box<dyn std::error::Error>> {
        let decoded = image::load_from_memory_with_format(
            &BASE64_STANDARD.decode(&*jpeg)?,
            ImageFormat::Jpeg,
        )?;
        let previous = std::mem::replace(&mut self.previous_frame, decoded.into_rgb8());
        let current = &self.previous_frame;
        let key_frame = Patch { jpeg, origin: None };
        if previous.dimensions() != current.dimensions() {
            return Ok(Some(key_frame));
        }
        let Some([x, y, width, height]) = find_changed_area(&previous, current) else {
            return Ok(None);
        };
        if f64::from(width * height)
            > MAX_PATCH_FRACTION * f64::from(current.width() * current.height())
        {
            return Ok(Some(key_frame));
        }
        let mut cropped_jpeg = Vec::new();
        let encoder = JpegEncoder::new_with_quality(&mut cropped_jpeg, PATCH_QUALITY);
        imageops::crop_imm(current, x, y, width, height)
            .to_image()
            .write_with_encoder(encoder)?;
        Ok(Some(Patch {
            jpeg: BASE64_STANDARD.encode(cropped_jpeg).into(),
            origin: Some([x, y]),
        }))
    }
}

/// Returns `[x, y, width, height]` of the blocks that contain every difference. It may extend past the image's edge.
fn find_changed_area(previous: &RgbImage, current: &RgbImage) -> Option<[u32; 4]> {
    let row_bytes = 3 * current.width() as usize;
    let block_row_bytes = 3 * BLOCK_SIDE as usize;
    let changed_rows = (0..)
        .zip(previous.chunks(row_bytes).zip(current.chunks(row_bytes)))
        .filter(|(_, (old, new))| old != new);
    let changed_blocks = changed_rows.flat_map(|(y, (old, new))| {
        (0..)
            .zip(old.chunks(block_row_bytes).zip(new.chunks(block_row_bytes)))
            .filter(|(_, (old, new))| old != new)
            .map(move |(x, _)| [x, y / BLOCK_SIDE])
    });
    let [left, top, right, bottom] =
        changed_blocks
            .map(|[x, y]| [x, y, x + 1, y + 1])
            .reduce(|union, block| {
                [
                    union[0].min(block[0]),
                    union[1].min(block[1]),
                    union[2].max(block[2]),
                    union[3].max(block[3]),
                ]
            })?;
    Some([left, top, right - left, bottom - top].map(|block_count| block_count * BLOCK_SIDE))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_support::create_test_jpeg;

    fn decode_pixels(jpeg: &str) -> RgbImage {
        image::load_from_memory(&BASE64_STANDARD.decode(jpeg).unwrap())
            .unwrap()
            .into_rgb8()
    }

    #[test]
    fn patches_drawn_in_order_reproduce_each_frame_and_only_small_changes_are_cropped() {
        let size = (150, 100);
        let corner_box = [140, 90, 150, 100];
        let steps = [
            (create_test_jpeg(size, &[]), Some(None)),
            (create_test_jpeg(size, &[]), None),
            (
                create_test_jpeg(size, &[[35, 20, 60, 30]]),
                Some(Some([32, 16])),
            ),
            (
                create_test_jpeg(size, &[[35, 20, 60, 30], corner_box]),
                Some(Some([128, 80])),
            ),
            (create_test_jpeg(size, &[]), Some(None)),
            (create_test_jpeg((100, 150), &[]), Some(None)),
        ];
        let mut encoder = PatchEncoder::default();
        let mut canvas = RgbImage::default();
        for (jpeg, expected_origin) in steps {
            let patch = encoder.encode_frame(jpeg.clone());
            assert_eq!(patch.as_ref().map(|patch| patch.origin), expected_origin);
            match patch {
                Some(Patch {
                    jpeg,
                    origin: Some([x, y]),
                }) => imageops::replace(&mut canvas, &decode_pixels(&jpeg), x.into(), y.into()),
                Some(key_frame) => canvas = decode_pixels(&key_frame.jpeg),
                None => {}
            }
            assert!(
                canvas
                    .iter()
                    .zip(decode_pixels(&jpeg).iter())
                    .all(|(actual, expected)| actual.abs_diff(*expected) < 16)
            );
        }
    }
}
