//! `holdpoint connect`: adds Holdpoint to an MCP client's configuration file.

use super::{
    client_config::{ServerEntry, update_codex_config, update_json_config},
    output::{print_line, print_lines},
};
use crate::error::AppError;
use clap::{Args, ValueEnum};
use std::{
    fs,
    io::{self, IsTerminal, Write},
    path::{Path, PathBuf},
};

#[derive(Args)]
pub struct ConnectOptions {
    client: McpClient,
    /// Write the configuration without asking
    #[arg(long, short)]
    yes: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum McpClient {
    ClaudeCode,
    ClaudeDesktop,
    Codex,
    Cursor,
    Vscode,
}

impl McpClient {
    /// The file that applies to all of the user's projects.
    fn get_config_path(self) -> Option<PathBuf> {
        let read_directory = |name| {
            std::env::var_os(name)
                .filter(|path| !path.is_empty())
                .map(PathBuf::from)
        };
        Some(match self {
            Self::ClaudeCode => read_directory("CLAUDE_CONFIG_DIR")
                .or_else(dirs::home_dir)?
                .join(".claude.json"),
            Self::ClaudeDesktop => dirs::config_dir()?.join("Claude/claude_desktop_config.json"),
            Self::Codex => read_directory("CODEX_HOME")
                .or_else(|| Some(dirs::home_dir()?.join(".codex")))?
                .join("config.toml"),
            Self::Cursor => dirs::home_dir()?.join(".cursor/mcp.json"),
            Self::Vscode => dirs::config_dir()?.join("Code/User/mcp.json"),
        })
    }

    fn update_config(self, text: &str, entry: &ServerEntry) -> io::Result<String> {
        match self {
            Self::Codex => update_codex_config(text, entry),
            Self::Vscode => update_json_config(text, "servers", entry),
            _ => update_json_config(text, "mcpServers", entry),
        }
    }
}

pub fn connect_client(
    options: &ConnectOptions,
    data_directory: Option<&Path>,
) -> Result<(), AppError> {
    let path = options
        .client
        .get_config_path()
        .ok_or(AppError::NoHomeDirectory)?;
    let to_read_error = |error| AppError::file_read_failed(&path, error);
    let to_write_error = |error| AppError::file_write_failed(&path, error);
    let entry = create_server_entry(data_directory).map_err(to_write_error)?;
    let update_config = |text: &str| {
        options
            .client
            .update_config(text, &entry)
            .map_err(to_read_error)
    };
    let text = read_config(&path).map_err(to_read_error)?;
    if update_config(&text)? == text {
        print_line(format_args!("{} already has Holdpoint.", path.display()));
        return Ok(());
    }
    print_line(format_args!("This entry goes into {}:", path.display()));
    print_lines(update_config("")?);
    if !options.yes && !ask_for_confirmation() {
        return Err(AppError::ConnectNotConfirmed);
    }
    // A running client may have written the file while the prompt was open.
    let text = read_config(&path).map_err(to_read_error)?;
    replace_file(&path, &update_config(&text)?).map_err(to_write_error)?;
    print_line("The file was written. Restart the client to load it.");
    Ok(())
}

fn create_server_entry(data_directory: Option<&Path>) -> io::Result<ServerEntry> {
    let data_directory = data_directory.map(std::path::absolute).transpose()?;
    Ok(ServerEntry {
        command: holdpoint_api::commands::get_executable_path()?
            .display()
            .to_string(),
        data_directory: data_directory.map(|path| path.display().to_string()),
    })
}

fn read_config(path: &Path) -> io::Result<String> {
    match fs::read_to_string(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(String::new()),
        result => result,
    }
}

fn ask_for_confirmation() -> bool {
    if !io::stdin().is_terminal() {
        return false;
    }
    print_line("Write it? [y/N]");
    let mut answer = String::new();
    io::stdin().read_line(&mut answer).is_ok()
        && matches!(answer.trim().to_lowercase().as_str(), "y" | "yes")
}

/// Replaces the file atomically. It keeps its permissions, and a symbolic link to it stays a link.
fn replace_file(path: &Path, text: &str) -> io::Result<()> {
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    let directory = path.parent().ok_or(io::ErrorKind::InvalidInput)?;
    fs::create_dir_all(directory)?;
    let mut file = tempfile::NamedTempFile::new_in(directory)?;
    file.write_all(text.as_bytes())?;
    if let Ok(metadata) = fs::metadata(&path) {
        file.as_file().set_permissions(metadata.permissions())?;
    }
    file.as_file().sync_all()?;
    file.persist(&path)?;
    Ok(())
}
