//! Extracts the text of a downloaded PDF or text file.

mod direction;
mod error;
mod layout;
mod pdf;
mod worker;

pub use {
    error::DocumentError,
    worker::{WORKER_COMMAND, run_worker},
};

use encoding_rs::{Encoding, UTF_8};
use std::path::Path;
use tokio::{fs::File, io::AsyncReadExt};

const MAX_PDF_BYTES: u64 = 128 << 20;
const MAX_TEXT_BYTES: u64 = 16 << 20;
const PDF_SIGNATURE: &[u8] = b"%PDF-";

/// Returns the text of the file at `path`. `encoding_label` applies to a text file with no byte
/// order mark, and is UTF-8 by default.
pub async fn read_text(path: &Path, encoding_label: Option<&str>) -> Result<String, DocumentError> {
    let is_pdf = is_pdf(path).await?;
    let byte_count = tokio::fs::metadata(path).await?.len();
    let max_bytes = if is_pdf {
        MAX_PDF_BYTES
    } else {
        MAX_TEXT_BYTES
    };
    if byte_count > max_bytes {
        return Err(DocumentError::FileTooLarge {
            byte_count,
            max_bytes,
        });
    }
    if is_pdf {
        return worker::extract_in_worker(path).await;
    }
    decode_text(&tokio::fs::read(path).await?, encoding_label)
}

/// Decides by the content, since a server chooses a download's name.
pub async fn is_pdf(path: &Path) -> std::io::Result<bool> {
    let mut head = Vec::new();
    let mut reader = File::open(path).await?.take(1024);
    reader.read_to_end(&mut head).await?;
    // Servers often emit blank lines or a byte order mark before the file.
    let start = head.iter().position(u8::is_ascii_graphic);
    Ok(start.is_some_and(|start| head[start..].starts_with(PDF_SIGNATURE)))
}

fn decode_text(bytes: &[u8], encoding_label: Option<&str>) -> Result<String, DocumentError> {
    let encoding = match encoding_label {
        Some(label) => Encoding::for_label_no_replacement(label.as_bytes())
            .ok_or_else(|| DocumentError::UnknownEncoding(label.to_owned()))?,
        None => UTF_8,
    };
    let (text, encoding, has_errors) = encoding.decode(bytes);
    if text.contains('\0') {
        return Err(DocumentError::BinaryFile);
    }
    if has_errors {
        return Err(DocumentError::InvalidText {
            encoding: encoding.name(),
        });
    }
    Ok(text.into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_byte_order_mark_or_a_label_selects_the_encoding() {
        for (bytes, label) in [
            (&b"M\xC3\xA4rz"[..], None),
            (b"\xEF\xBB\xBFM\xC3\xA4rz", None),
            (b"\xFF\xFEM\0\xE4\0r\0z\0", None),
            (b"M\xE4rz", Some("windows-1252")),
        ] {
            assert_eq!(decode_text(bytes, label).unwrap(), "März");
        }
    }

    #[test]
    fn undecodable_bytes_are_an_error() {
        for (bytes, label, expected) in [
            (&b"M\xE4rz"[..], None, "not valid UTF-8"),
            (b"PK\x03\x04\0\0", None, "neither text nor a PDF"),
            (b"a", Some("klingon"), "\"klingon\""),
        ] {
            let message = decode_text(bytes, label).unwrap_err().to_string();
            assert!(message.contains(expected), "{message}");
        }
    }
}
