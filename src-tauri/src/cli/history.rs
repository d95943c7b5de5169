//! `holdpoint runs`, `holdpoint outcomes` and `holdpoint export`.

use super::{
    arguments::{ExportOptions, ListRunsOptions, OutputFormat},
    output::{self, print_json, print_line},
};
use crate::error::AppError;
use holdpoint_client::{Client, messages::PendingOutcome};
use holdpoint_model::{ErrorReport, HistoryQuery, Millis, RunId, RunSummary};
use std::io::Write;

pub async fn list_runs(client: Client, options: ListRunsOptions) -> Result<(), ErrorReport> {
    let query = HistoryQuery {
        origin: options.origin,
        status: options.status,
        limit: Some(options.limit),
        ..HistoryQuery::default()
    };
    let runs = client.list_runs(&query).await?;
    print_list(&runs, options.format, "No runs.", print_run_summary);
    Ok(())
}

fn print_run_summary(run: &RunSummary) {
    let started_at = format_local_time(run.started_at);
    let status = run.status.to_string();
    let progress = format!("{}/{}", run.steps_done, run.steps);
    print_line(format_args!(
        "{}  {started_at}  {status:<17} {progress:>7}  {:.60}",
        run.id, run.title
    ));
}

pub async fn list_outcomes(client: Client, format: OutputFormat) -> Result<(), ErrorReport> {
    let outcomes = client.list_pending_outcomes().await?;
    print_list(&outcomes, format, "No outcome is pending.", print_outcome);
    Ok(())
}

fn print_outcome(outcome: &PendingOutcome) {
    let dispatched_at = format_local_time(outcome.dispatched_at);
    let origins: Vec<_> = outcome.origins.iter().map(ToString::to_string).collect();
    print_line(format_args!(
        "{}  {dispatched_at}  {}",
        outcome.id,
        origins.join(" ")
    ));
    print_line(format_args!("    {}", outcome.reason));
}

pub async fn export_run(client: Client, options: ExportOptions) -> Result<(), ErrorReport> {
    let run_id = RunId(options.run);
    let bytes = match options.format.as_str() {
        "plan" => {
            let plan = client.get_replay_plan(&run_id).await?;
            format!("{:#}\n", serde_json::json!(plan)).into_bytes()
        }
        extension => client.export_run(&run_id, extension).await?,
    };
    if let Some(path) = options.output {
        return Ok(output::write_file(&path, &bytes)?);
    }
    let text = String::from_utf8_lossy(&bytes);
    let sanitized_text = match options.format.as_str() {
        "html" => output::sanitize_html(&text),
        _ => output::escape_json(&text),
    };
    std::io::stdout()
        .write_all(sanitized_text.as_bytes())
        .map_err(|error| AppError::file_write_failed("standard output".as_ref(), error).into())
}

fn print_list<T: serde::Serialize>(
    items: &[T],
    format: OutputFormat,
    empty_message: &str,
    print_item: impl Fn(&T),
) {
    if format.is_json() {
        print_json(&items);
    } else if items.is_empty() {
        print_line(empty_message);
    } else {
        for item in items {
            print_item(item);
        }
    }
}

fn format_local_time(unix_time_ms: Millis) -> String {
    jiff::Timestamp::from_millisecond(unix_time_ms as i64)
        .unwrap_or_default()
        .to_zoned_datetime(jiff::tz::TimeZone::system())
        .strftime("%Y-%m-%d %H:%M")
        .to_string()
}
