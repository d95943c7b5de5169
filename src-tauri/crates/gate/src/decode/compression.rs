//! Decompresses request bodies, up to `MAX_DECODED_BODY_BYTES` of output.

use flate2::read::{DeflateDecoder, MultiGzDecoder, ZlibDecoder};
use holdpoint_model::limits::MAX_DECODED_BODY_BYTES;
use ruzstd::decoding::StreamingDecoder;
use std::{borrow::Cow, io::Read};

const MAX_ENCODING_COUNT: usize = 3;
const BROTLI_BUFFER_BYTES: usize = 4096;
/// Starts a stream outside RFC 7932, whose window can take 1 GB.
const BROTLI_LARGE_WINDOW_MARKER: u8 = 0x11;
/// The largest window that RFC 9659 allows in HTTP.
const MAX_ZSTD_WINDOW_BYTES: u64 = 8 << 20;

/// Undoes each coding in `content_encoding`. With none declared, undoes a compression that the first bytes identify.
///
/// Returns `None` if a declared coding is unknown or corrupt, or its output exceeds the limit.
pub fn decompress_body<'a>(body: &'a [u8], content_encoding: &str) -> Option<Cow<'a, [u8]>> {
    let content_encoding = content_encoding.to_ascii_lowercase();
    let encodings: Vec<_> = content_encoding
        .rsplit(',')
        .map(str::trim)
        .filter(|name| !matches!(*name, "" | "identity"))
        .collect();
    if encodings.is_empty() || body.is_empty() {
        let decoded = detect_encoding(body).and_then(|encoding| apply_decoder(body, encoding));
        return Some(decoded.map_or(Cow::Borrowed(body), Cow::Owned));
    }
    if encodings.len() > MAX_ENCODING_COUNT {
        return None;
    }
    encodings
        .into_iter()
        .try_fold(Cow::Borrowed(body), |bytes, encoding| {
            apply_decoder(&bytes, encoding).map(Cow::Owned)
        })
}

fn detect_encoding(body: &[u8]) -> Option<&'static str> {
    match body {
        [0x1f, 0x8b, ..] => Some("gzip"),
        [0x28, 0xb5, 0x2f, 0xfd, ..] => Some("zstd"),
        [0x78, 0x01 | 0x5e | 0x9c | 0xda, ..] => Some("deflate"),
        _ => None,
    }
}

fn apply_decoder(mut bytes: &[u8], encoding: &str) -> Option<Vec<u8>> {
    let mut output = Vec::new();
    match encoding {
        "gzip" | "x-gzip" => read_bounded(MultiGzDecoder::new(bytes), &mut output)?,
        // Clients send "deflate" both with and without the zlib wrapper.
        "deflate" if read_bounded(ZlibDecoder::new(bytes), &mut output).is_some() => {}
        "deflate" | "deflate-raw" => {
            output.clear();
            read_bounded(DeflateDecoder::new(bytes), &mut output)?;
        }
        "br" if bytes.first() != Some(&BROTLI_LARGE_WINDOW_MARKER) => {
            read_bounded(
                brotli_decompressor::Decompressor::new(bytes, BROTLI_BUFFER_BYTES),
                &mut output,
            )?;
        }
        "zstd" => {
            // A server reads every frame, and the decoder reads one.
            while !bytes.is_empty() {
                read_bounded(
                    StreamingDecoder::new_with_max_window_size(&mut bytes, MAX_ZSTD_WINDOW_BYTES)
                        .ok()?,
                    &mut output,
                )?;
            }
        }
        _ => return None,
    }
    Some(output)
}

fn read_bounded(decoder: impl Read, output: &mut Vec<u8>) -> Option<()> {
    decoder
        .take((MAX_DECODED_BODY_BYTES + 1 - output.len()) as u64)
        .read_to_end(output)
        .ok()?;
    (output.len() <= MAX_DECODED_BODY_BYTES).then_some(())
}
