//! Fixtures for the crate's unit tests.

use crate::{
    downloads::Downloads,
    target::{ContextResources, Page},
};
use base64::{Engine, prelude::BASE64_STANDARD};
use holdpoint_cdp::{CdpSession, Connection, PipeTransport};
use image::{Rgb, RgbImage, codecs::jpeg::JpegEncoder};
use std::sync::Arc;

/// Returns a session with no browser behind it.
pub(crate) fn create_test_session(session_id: &str) -> CdpSession {
    let (reader, writer) = std::io::pipe().unwrap();
    let (connection, _) = Connection::open(PipeTransport::new(reader, writer, usize::MAX));
    CdpSession::root(connection).create_child_session(session_id)
}

pub(crate) fn create_test_page() -> Page {
    let session = create_test_session("page");
    let downloads = Downloads::enable(session.clone(), None, std::env::temp_dir());
    let resources = ContextResources::new(session.clone(), None, downloads, Arc::new(drop));
    Page::new("main", "about:blank", session, Arc::new(resources))
}

/// Returns a grey JPEG in base64. Each of `black_boxes` is `[left, top, right, bottom]`.
pub(crate) fn create_test_jpeg((width, height): (u32, u32), black_boxes: &[[u32; 4]]) -> Arc<str> {
    let is_black = |x, y| {
        black_boxes.iter().any(|&[left, top, right, bottom]| {
            (left..right).contains(&x) && (top..bottom).contains(&y)
        })
    };
    let image = RgbImage::from_fn(width, height, |x, y| {
        Rgb([if is_black(x, y) { 0 } else { 200 }; 3])
    });
    let mut jpeg = Vec::new();
    image
        .write_with_encoder(JpegEncoder::new(&mut jpeg))
        .unwrap();
    BASE64_STANDARD.encode(jpeg).into()
}
