//! The app's log: a size-bounded file in the data directory, in which every line is redacted.

use super::output::sanitize_line;
use crate::error::AppError;
use holdpoint_redaction::mask_text;
use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};
use tracing::{Level, Subscriber};
use tracing_appender::non_blocking::{NonBlockingBuilder, WorkerGuard};
use tracing_subscriber::{filter::Targets, fmt, layer::SubscriberExt};

const MAX_FILE_BYTES: u64 = 5 << 20;
const MAX_LINE_LENGTH: usize = 4_000;
/// Events beyond this backlog are dropped, so that a slow disk never delays the app.
const MAX_QUEUED_EVENTS: usize = 16_384;

pub fn get_log_path(data_directory: &Path) -> PathBuf {
    data_directory.join("holdpoint.log")
}

/// Logs this process's events and panics. Dropping the result flushes the log.
pub fn install_logger(data_directory: &Path) -> Result<WorkerGuard, AppError> {
    let filter = parse_filter(&std::env::var("HOLDPOINT_LOG").unwrap_or_default())?;
    let log_file = LogFile::new(get_log_path(data_directory), MAX_FILE_BYTES);
    let (subscriber, guard) = create_subscriber(log_file, filter);
    tracing::subscriber::set_global_default(subscriber).expect("the logger is installed once");
    install_panic_hook();
    Ok(guard)
}

fn parse_filter(filter: &str) -> Result<Targets, AppError> {
    if filter.is_empty() {
        return Ok(Targets::new().with_default(Level::INFO));
    }
    filter.parse().map_err(|_| AppError::InvalidLogFilter {
        filter: filter.into(),
    })
}

/// Redaction and writing happen on a background thread.
fn create_subscriber(log_file: LogFile, filter: Targets) -> (impl Subscriber, WorkerGuard) {
    let (writer, guard) = NonBlockingBuilder::default()
        .buffered_lines_limit(MAX_QUEUED_EVENTS)
        .thread_name("log-writer")
        .finish(log_file);
    let subscriber = tracing_subscriber::registry()
        .with(fmt::layer().with_writer(writer))
        .with(filter);
    (subscriber, guard)
}

fn install_panic_hook() {
    let previous_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        // Only a literal message is logged. A formatted one can quote a typed value that no pattern recognises.
        let cause = panic.payload().downcast_ref::<&str>().copied();
        let location = panic.location().map(tracing::field::display);
        tracing::error!(location, cause, "panic");
        previous_hook(panic);
    }));
}

/// Appends one line for each `write`. When the file is full, it is renamed to `holdpoint.log.1` and a new one is begun.
/// The log rotation crates create missing directories, which would restore a data directory that the user has deleted.
struct LogFile {
    path: PathBuf,
    max_bytes: u64,
    /// Opened by the first write, since the journal creates the data directory after the logger is installed.
    file: Option<File>,
}

impl LogFile {
    fn new(path: PathBuf, max_bytes: u64) -> Self {
        Self {
            path,
            max_bytes,
            file: None,
        }
    }

    fn append_line(&mut self, line: &str) -> io::Result<()> {
        let mut file = match self.file.take() {
            Some(file) => file,
            None => self.open_file()?,
        };
        if file.metadata()?.len() + line.len() as u64 > self.max_bytes {
            drop(file);
            fs::rename(&self.path, self.path.with_added_extension("1"))?;
            file = self.open_file()?;
        }
        self.file.insert(file).write_all(line.as_bytes())
    }

    fn open_file(&self) -> io::Result<File> {
        File::options().create(true).append(true).open(&self.path)
    }
}

impl Write for LogFile {
    fn write(&mut self, event: &[u8]) -> io::Result<usize> {
        let masked_event = mask_text(String::from_utf8_lossy(event).trim_end());
        let line = sanitize_line(format_args!("{masked_event:.MAX_LINE_LENGTH$}")) + "\n";
        // There is nowhere to report a failure to log, and the journal reports a missing directory or a full disk.
        self.append_line(&line).ok();
        Ok(event.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn capture_log(filter: &str, emit_events: impl FnOnce()) -> String {
        let directory = tempfile::tempdir().unwrap();
        let path = get_log_path(directory.path());
        let log_file = LogFile::new(path.clone(), MAX_FILE_BYTES);
        let (subscriber, guard) = create_subscriber(log_file, parse_filter(filter).unwrap());
        tracing::subscriber::with_default(subscriber, emit_events);
        drop(guard);
        fs::read_to_string(path).unwrap()
    }

    #[test]
    fn secrets_in_messages_fields_and_spans_are_masked() {
        let log = capture_log("", || {
            let _span = tracing::info_span!("sign_in", password = "marker-one").entered();
            tracing::info!(
                url = "https://shop.example/?token=marker2Ab9x",
                "card 4242 4242 4242 4242"
            );
        });
        assert!(log.contains("shop.example"), "{log}");
        assert!(!log.contains("marker"), "{log}");
        assert!(!log.contains("4242 4242"), "{log}");
    }

    #[test]
    fn an_event_is_one_line() {
        let log = capture_log("", || tracing::info!("{}", "first\nsecond"));
        assert_eq!(log.lines().count(), 1);
    }

    #[test]
    fn the_filter_selects_by_target_and_level() {
        let log = capture_log("warn,verbose=debug", || {
            tracing::info!(target: "other", "dropped");
            tracing::debug!(target: "verbose", "kept");
        });
        assert_eq!(log.lines().count(), 1);
        assert!(log.contains("kept"), "{log}");
    }

    #[test]
    fn an_invalid_filter_is_an_error() {
        assert!(parse_filter("holdpoint=loud").is_err());
    }

    #[test]
    fn a_panic_is_logged_without_its_formatted_values() {
        install_panic_hook();
        let value = String::from("marker");
        let log = capture_log("", || {
            std::panic::catch_unwind(|| panic!("invalid value {value}")).unwrap_err();
        });
        assert!(log.contains("logging.rs"), "{log}");
        assert!(!log.contains("marker"), "{log}");
    }

    #[test]
    fn rotation_keeps_the_two_newest_files() {
        let directory = tempfile::tempdir().unwrap();
        let path = get_log_path(directory.path());
        let mut log_file = LogFile::new(path.clone(), 4);
        for event in ["a", "b", "c", "d", "e"] {
            log_file.write_all(event.as_bytes()).unwrap();
        }
        let rotated_path = path.with_added_extension("1");
        assert_eq!(fs::read_to_string(rotated_path).unwrap(), "c\nd\n");
        assert_eq!(fs::read_to_string(path).unwrap(), "e\n");
    }

    #[test]
    fn a_deleted_data_directory_is_not_recreated() {
        let directory = tempfile::tempdir().unwrap();
        let mut log_file = LogFile::new(get_log_path(directory.path()), 4);
        log_file.write_all(b"a").unwrap();
        fs::remove_dir_all(directory.path()).unwrap();
        for event in ["b", "c", "d"] {
            log_file.write_all(event.as_bytes()).unwrap();
        }
        assert!(!directory.path().exists());
    }
}
