//! The channel that carries whole protocol messages.

use crate::framing;
use std::io::{self, BufReader, PipeReader, PipeWriter, Write};

const READ_BUFFER_BYTES: usize = 64 << 10;

/// A bidirectional message channel. Each half is used by a thread of its own, and may block.
pub trait Transport {
    fn split(self) -> (Box<dyn MessageReader>, Box<dyn MessageWriter>);
}

pub trait MessageReader: Send {
    /// Returns the next message, or `None` once the peer has closed the channel.
    fn read_message(&mut self) -> io::Result<Option<Vec<u8>>>;
}

pub trait MessageWriter: Send {
    fn write_message(&mut self, message: Vec<u8>) -> io::Result<()>;
}

/// Chromium's `--remote-debugging-pipe`: NUL-terminated JSON messages over two pipes.
pub struct PipeTransport {
    reader: PipeMessageReader,
    writer: PipeWriter,
}

impl PipeTransport {
    /// In a `Fetch.requestPaused` event, a string longer than `max_string_bytes` is read as `null`.
    pub fn new(reader: PipeReader, writer: PipeWriter, max_string_bytes: usize) -> Self {
        let reader = PipeMessageReader {
            pipe: BufReader::with_capacity(READ_BUFFER_BYTES, reader),
            max_string_bytes,
        };
        Self { reader, writer }
    }
}

impl Transport for PipeTransport {
    fn split(self) -> (Box<dyn MessageReader>, Box<dyn MessageWriter>) {
        (Box::new(self.reader), Box::new(self.writer))
    }
}

struct PipeMessageReader {
    pipe: BufReader<PipeReader>,
    max_string_bytes: usize,
}

impl MessageReader for PipeMessageReader {
    fn read_message(&mut self) -> io::Result<Option<Vec<u8>>> {
        framing::read_message(&mut self.pipe, self.max_string_bytes)
    }
}

impl MessageWriter for PipeWriter {
    fn write_message(&mut self, mut message: Vec<u8>) -> io::Result<()> {
        message.push(framing::TERMINATOR);
        self.write_all(&message)
    }
}
