//! Splits the browser's pipe into messages, without buffering a whole upload.

use std::io::{self, BufRead, Read};

pub(crate) const TERMINATOR: u8 = 0;
const REQUEST_PAUSED_PREFIX: &[u8] = br#"{"method":"Fetch.requestPaused""#;
const CHUNK_BYTES: u64 = 64 << 10;

/// Returns the next message, or `None` once the pipe has closed.
///
/// A `Fetch.requestPaused` event contains the request body twice. In that event, each string longer
/// than `max_string_bytes` becomes `null`, which means that the body part is unavailable.
pub(crate) fn read_message(
    pipe: &mut impl BufRead,
    max_string_bytes: usize,
) -> io::Result<Option<Vec<u8>>> {
    let mut message = Vec::new();
    pipe.take(max_string_bytes as u64)
        .read_until(TERMINATOR, &mut message)?;
    if !is_terminated(&message) {
        if message.starts_with(REQUEST_PAUSED_PREFIX) {
            message = read_without_long_strings(pipe, message, max_string_bytes)?;
        } else {
            pipe.read_until(TERMINATOR, &mut message)?;
        }
    }
    Ok((message.pop() == Some(TERMINATOR)).then_some(message))
}

fn is_terminated(bytes: &[u8]) -> bool {
    bytes.last() == Some(&TERMINATOR)
}

/// Reads the rest of the message that starts with `chunk`.
fn read_without_long_strings(
    pipe: &mut impl BufRead,
    mut chunk: Vec<u8>,
    max_string_bytes: usize,
) -> io::Result<Vec<u8>> {
    let mut filter = LongStringFilter {
        max_string_bytes,
        ..LongStringFilter::default()
    };
    loop {
        filter.append_chunk(&chunk);
        let is_last_chunk = is_terminated(&chunk);
        chunk.clear();
        if is_last_chunk || pipe.take(CHUNK_BYTES).read_until(TERMINATOR, &mut chunk)? == 0 {
            return Ok(filter.output);
        }
    }
}

/// Copies JSON text, and replaces each string longer than `max_string_bytes` with `null`.
#[derive(Default)]
struct LongStringFilter {
    max_string_bytes: usize,
    output: Vec<u8>,
    /// The index in `output` of the current string's opening quote.
    string_start: Option<usize>,
    is_after_backslash: bool,
}

impl LongStringFilter {
    /// Returns `string_start` if the current string is too long.
    fn get_long_string_start(&self) -> Option<usize> {
        self.string_start
            .filter(|start| self.output.len() - start > self.max_string_bytes)
    }

    fn append_chunk(&mut self, chunk: &[u8]) {
        let is_inside_long_string = self.get_long_string_start().is_some()
            && !self.is_after_backslash
            && !chunk.contains(&b'"')
            && chunk.last() != Some(&b'\\');
        if is_inside_long_string {
            return;
        }
        for &byte in chunk {
            let is_quote = byte == b'"' && !self.is_after_backslash;
            self.is_after_backslash = byte == b'\\' && !self.is_after_backslash;
            match self.get_long_string_start() {
                Some(start) if is_quote => {
                    self.output.truncate(start);
                    self.output.extend(b"null");
                }
                Some(_) => {}
                None => self.output.push(byte),
            }
            if is_quote {
                self.string_start = match self.string_start {
                    Some(_) => None,
                    None => Some(self.output.len() - 1),
                };
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::{Value, json};

    fn build_paused_event(body: Value) -> Value {
        json!({ "method": "Fetch.requestPaused", "params": { "bytes": body, "url": "a\"b\\" } })
    }

    #[test]
    fn only_long_strings_of_a_paused_request_are_dropped() {
        let long_string = "\"a\\".repeat(40_000);
        let long_event = build_paused_event(json!(long_string));
        let short_event = build_paused_event(json!("short"));
        let response = json!({ "id": 1, "result": long_string });
        let stream = format!("{long_event}\0{response}\0{short_event}\0{{\"truncated");
        let mut pipe = stream.as_bytes();
        let messages: Vec<Value> = std::iter::from_fn(|| read_message(&mut pipe, 100).unwrap())
            .map(|bytes| serde_json::from_slice(&bytes).unwrap())
            .collect();
        assert_eq!(
            messages,
            [build_paused_event(Value::Null), response, short_event]
        );
    }
}
