//! Edits the text of an MCP client's configuration. Comments, formatting and the user's own `args` are kept.

use jsonc_parser::{
    ParseOptions,
    cst::{CstObject, CstRootNode},
};
use std::io;
use toml_edit::{Array, DocumentMut, Item, Table, TableLike};

const SERVER_NAME: &str = "holdpoint";
const DATA_DIRECTORY_VARIABLE: &str = "HOLDPOINT_DATA_DIR";
/// Codex passes its servers only the variables that they list. Without these, the app opens no window on Linux.
const DESKTOP_VARIABLES: [&str; 6] = [
    "DISPLAY",
    "WAYLAND_DISPLAY",
    "XAUTHORITY",
    "DBUS_SESSION_BUS_ADDRESS",
    "XDG_RUNTIME_DIR",
    "XDG_DATA_HOME",
];

pub struct ServerEntry {
    pub command: String,
    /// `None` for the default directory.
    pub data_directory: Option<String>,
}

pub fn update_json_config(
    text: &str,
    servers_key: &str,
    entry: &ServerEntry,
) -> io::Result<String> {
    let root = CstRootNode::parse(text, &ParseOptions::default())
        .map_err(|error| io::Error::other(error.to_string()))?;
    let config = root
        .object_value_or_create()
        .ok_or_else(|| io::Error::other("it is not a JSON object"))?;
    let server = get_or_create_object(&get_or_create_object(&config, servers_key)?, SERVER_NAME)?;
    set_json_string(&server, "type", "stdio");
    set_json_string(&server, "command", &entry.command);
    if server.get("args").is_none() {
        server.append("args", vec!["mcp"].into());
    }
    if let Some(directory) = &entry.data_directory {
        set_json_string(
            &get_or_create_object(&server, "env")?,
            DATA_DIRECTORY_VARIABLE,
            directory,
        );
    }
    Ok(root.to_string())
}

fn get_or_create_object(parent: &CstObject, key: &str) -> io::Result<CstObject> {
    parent
        .object_value_or_create(key)
        .ok_or_else(|| io::Error::other(format!("`{key}` is not an object")))
}

fn set_json_string(object: &CstObject, key: &str, value: &str) {
    match object.get(key) {
        Some(property) => property.set_value(value.into()),
        None => {
            object.append(key, value.into());
        }
    }
}

pub fn update_codex_config(text: &str, entry: &ServerEntry) -> io::Result<String> {
    let mut document: DocumentMut = text.parse().map_err(io::Error::other)?;
    let servers = get_or_create_table(document.as_table_mut(), "mcp_servers")?;
    let server = get_or_create_table(servers, SERVER_NAME)?;
    set_toml_string(server, "command", &entry.command);
    server
        .entry("args")
        .or_insert(toml_edit::value(Array::from_iter(["mcp"])));
    if cfg!(target_os = "linux") {
        server
            .entry("env_vars")
            .or_insert(toml_edit::value(Array::from_iter(DESKTOP_VARIABLES)));
    }
    if let Some(directory) = &entry.data_directory {
        set_toml_string(
            get_or_create_table(server, "env")?,
            DATA_DIRECTORY_VARIABLE,
            directory,
        );
    }
    Ok(document.to_string())
}

fn get_or_create_table<'a>(
    parent: &'a mut dyn TableLike,
    key: &str,
) -> io::Result<&'a mut dyn TableLike> {
    if !parent.contains_key(key) {
        let mut table = Table::new();
        table.set_implicit(true);
        parent.insert(key, Item::Table(table));
    }
    parent
        .get_mut(key)
        .and_then(Item::as_table_like_mut)
        .ok_or_else(|| io::Error::other(format!("`{key}` is not a table")))
}

fn set_toml_string(table: &mut dyn TableLike, key: &str, value: &str) {
    if table.get(key).and_then(Item::as_str) != Some(value) {
        table.insert(key, toml_edit::value(value));
    }
}
