//! Decodes `multipart/form-data`.

use super::body::decode_text;
use super::call::Call;
use super::operations::detect_operations;
use std::convert::Infallible;

pub fn decode_multipart(body: &[u8], boundary: String) -> Call {
    let mut call = Call::default();
    let stream = futures::stream::iter([Ok::<_, Infallible>(body.to_vec())]);
    let parts = multer::Multipart::new(stream, boundary);
    // The stream is in memory, so this never waits.
    if futures::executor::block_on(add_parts(&mut call, parts)).is_err() {
        // The error can quote a part's name, so it is not logged.
        tracing::debug!(byte_count = body.len(), "multipart body is malformed");
        call.is_truncated = true;
    }
    detect_operations(call)
}

async fn add_parts(call: &mut Call, mut parts: multer::Multipart<'_>) -> multer::Result<()> {
    while let Some(part) = parts.next_field().await? {
        let name = part.name().unwrap_or_default().to_owned();
        let file_name = part.file_name().map(str::to_owned);
        let bytes = part.bytes().await?;
        match (file_name.as_deref(), decode_text(&bytes)) {
            (None | Some("blob"), Some(text)) => call.add_value(&name, text, 0),
            (None | Some("blob"), None) => {
                call.has_binary_part = true;
                call.add_value(&name, &format!("{} bytes", bytes.len()), 0);
            }
            (Some(""), _) => call.add_value(&name, "", 0),
            (Some(file_name), _) => call.add_value(&name, &format!("file “{file_name}”"), 0),
        }
    }
    Ok(())
}
