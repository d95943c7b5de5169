//! Reads stored screenshots, and derives crops and differences from them. Every call blocks.

use super::processing::{crop_image, decode_image, encode_jpeg, highlight_changes};
use crate::error::ServiceError;
use holdpoint_journal::Journal;
use holdpoint_model::{ErrorReport, Rect, ScreenshotId};
use image::RgbImage;

#[derive(Clone)]
pub(crate) struct ScreenshotReader {
    journal: Journal,
}

impl ScreenshotReader {
    pub fn new(journal: Journal) -> Self {
        Self { journal }
    }

    pub fn read_screenshot(&self, id: &ScreenshotId) -> Result<Vec<u8>, ErrorReport> {
        let bytes = self.journal.read_screenshot(id)?;
        Ok(bytes.ok_or_else(|| ServiceError::ScreenshotPruned(id.clone()))?)
    }

    /// Returns `after` as a JPEG, with its changes from `before` highlighted.
    pub fn render_difference(
        &self,
        before: &ScreenshotId,
        after: &ScreenshotId,
    ) -> Result<Vec<u8>, ErrorReport> {
        let difference = highlight_changes(&self.read_image(before)?, self.read_image(after)?);
        Ok(encode_jpeg(&difference)?)
    }

    /// Returns the area around `bounds` as a JPEG.
    pub fn render_crop(&self, id: &ScreenshotId, bounds: Rect) -> Result<Vec<u8>, ErrorReport> {
        Ok(encode_jpeg(&crop_image(&self.read_image(id)?, bounds)?)?)
    }

    fn read_image(&self, id: &ScreenshotId) -> Result<RgbImage, ErrorReport> {
        Ok(decode_image(&self.read_screenshot(id)?)?)
    }
}
