//! Detects the end of a TLS handshake from record types and lengths.
//!
//! Chromium often opens two connections to a new server and closes the unused one. The retry guard
//! must not count that as the loss of the connection that carried a request.

use std::ops::RangeInclusive;

const RECORD_TYPES: RangeInclusive<u8> = 20..=23;
const HANDSHAKE_TYPE: u8 = 22;
const APPLICATION_DATA_TYPE: u8 = 23;
/// TLS 1.3 ends its handshake inside application data records. No first request is this small.
const MAX_HANDSHAKE_DATA_BYTES: usize = 128;

#[derive(Default)]
pub(crate) struct TlsHandshakeTracker {
    partial_header: Vec<u8>,
    remaining_record_bytes: usize,
    application_data_bytes: usize,
    has_handshake_record: bool,
    is_complete: bool,
}

impl TlsHandshakeTracker {
    /// Call it with every chunk that the browser sends, in order.
    pub fn consume_bytes(&mut self, mut bytes: &[u8]) {
        while !self.is_complete {
            let skipped_count = self.remaining_record_bytes.min(bytes.len());
            self.remaining_record_bytes -= skipped_count;
            let Some((header_byte, rest)) = bytes[skipped_count..].split_first() else {
                return;
            };
            bytes = rest;
            self.partial_header.push(*header_byte);
            match self.partial_header[..] {
                // The stream is not TLS, so it has no handshake.
                [record_type, ..] if !RECORD_TYPES.contains(&record_type) => {
                    self.is_complete = true
                }
                [record_type, _, _, length_high, length_low] => {
                    self.remaining_record_bytes =
                        u16::from_be_bytes([length_high, length_low]).into();
                    self.has_handshake_record |= record_type == HANDSHAKE_TYPE;
                    if record_type == APPLICATION_DATA_TYPE {
                        self.application_data_bytes += self.remaining_record_bytes;
                    }
                    self.is_complete = self.application_data_bytes > MAX_HANDSHAKE_DATA_BYTES;
                    self.partial_header.clear();
                }
                _ => {}
            }
        }
    }

    /// Whether the browser has begun a handshake, and has sent no application data record.
    pub fn is_in_progress(&self) -> bool {
        self.has_handshake_record && self.application_data_bytes == 0
    }

    /// Whether the consumed bytes can include a request.
    pub fn is_complete(&self) -> bool {
        self.is_complete
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn build_record(record_type: u8, length: u16) -> Vec<u8> {
        [
            &[record_type, 3, 3][..],
            &length.to_be_bytes(),
            &vec![23; length.into()],
        ]
        .concat()
    }

    #[test]
    fn handshake_ends_at_the_first_request_for_any_chunk_size() {
        let handshake = [
            build_record(22, 1800),
            build_record(20, 1),
            build_record(23, 69),
        ]
        .concat();
        for chunk_size in [1, 7, 4096] {
            let mut tracker = TlsHandshakeTracker::default();
            for chunk in handshake.chunks(chunk_size) {
                tracker.consume_bytes(chunk);
                assert!(!tracker.is_complete());
            }
            // The record header is enough, so no byte of the request bypasses the guard.
            tracker.consume_bytes(&build_record(23, 300)[..5]);
            assert!(tracker.is_complete());
            tracker.consume_bytes(&build_record(22, 10));
            assert!(tracker.is_complete());
        }
    }

    #[test]
    fn plain_http_has_no_handshake() {
        let mut tracker = TlsHandshakeTracker::default();
        tracker.consume_bytes(b"POST /pay HTTP/1.1");
        assert!(tracker.is_complete());
        assert!(!tracker.is_in_progress());
    }

    #[test]
    fn handshake_is_in_progress_until_its_encrypted_record() {
        let mut tracker = TlsHandshakeTracker::default();
        assert!(!tracker.is_in_progress());
        tracker.consume_bytes(&build_record(22, 1800));
        assert!(tracker.is_in_progress());
        tracker.consume_bytes(&build_record(23, 69));
        assert!(!tracker.is_in_progress());
    }
}
