//! Keeps a client's scripts away from the injected script and from unguarded transports.

use super::{Proxy, commands::Route};
use crate::{BrowserResponse, Command, error::Refusal, params::Params};
use holdpoint_model::ErrorReport;
use serde::Deserialize;
use serde_json::{Value, json, value::RawValue};
use std::collections::{HashMap, HashSet, VecDeque};

const MAIN_WORLD_NAME: &str = "";
/// Chromium would create a new world, with no guard, each time that the name is empty.
const UNNAMED_WORLD_NAME: &str = "client";
/// They lead to a closure's variables and to a proxy's target, and so into the transport guard.
const HIDDEN_PROPERTY_LISTS: [&str; 2] = ["internalProperties", "privateProperties"];

#[derive(Default)]
pub(super) struct WorldState {
    is_runtime_enabled: bool,
    /// The unique id of each execution context that the client may use.
    unique_ids: HashMap<i64, String>,
    reserved_context_ids: HashSet<i64>,
    guarded_world_names: HashSet<String>,
    script_identifiers: HashSet<String>,
    /// `Some` while a `Runtime.getProperties` has no response.
    deferred_commands: Option<VecDeque<Command>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ExecutionContext {
    id: i64,
    name: String,
    unique_id: String,
}

impl WorldState {
    /// Applies the `Runtime` event `method`, and returns whether the client may receive it.
    pub fn admit_event(
        &mut self,
        method: &str,
        params: &RawValue,
        reserved_world_name: &str,
    ) -> Result<bool, Refusal> {
        let params = Params::parse(params)?;
        let context_id: Option<i64> = match method {
            "Runtime.executionContextCreated" => {
                let context: ExecutionContext = params.require("context")?;
                if context.name == reserved_world_name {
                    self.reserved_context_ids.insert(context.id);
                } else {
                    self.unique_ids.insert(context.id, context.unique_id);
                }
                Some(context.id)
            }
            "Runtime.executionContextDestroyed" => {
                let id = params.require("executionContextId")?;
                self.unique_ids.remove(&id);
                return Ok(!self.reserved_context_ids.remove(&id));
            }
            "Runtime.executionContextsCleared" => {
                self.unique_ids.clear();
                self.reserved_context_ids.clear();
                None
            }
            "Runtime.exceptionThrown" => params
                .require::<Params>("exceptionDetails")?
                .get("executionContextId")?,
            _ => params.get("executionContextId")?,
        };
        Ok(context_id.is_none_or(|id| !self.reserved_context_ids.contains(&id)))
    }

    /// A numeric id can name the injected script's context in the page's next process, so it is
    /// replaced with the unique one wherever the method takes that.
    fn restrict_context(&self, method: &str, params: &mut Params) -> Result<(), Refusal> {
        if let Some(unique_id) = params.get::<String>("uniqueContextId")?
            && !self.unique_ids.values().any(|known| *known == unique_id)
        {
            return Err(Refusal::UnknownExecutionContext);
        }
        for name in ["contextId", "executionContextId"] {
            let Some(id) = params.get::<i64>(name)? else {
                continue;
            };
            let unique_id = self.unique_ids.get(&id);
            let unique_id = unique_id.ok_or(Refusal::UnknownExecutionContext)?;
            if method.starts_with("Runtime.") {
                params.remove(name);
                params.set("uniqueContextId", unique_id);
            }
        }
        for name in ["objectId", "promiseObjectId", "errorObjectId"] {
            if let Some(object_id) = params.get::<String>(name)?
                && parse_context_id(&object_id)
                    .is_none_or(|id| self.reserved_context_ids.contains(&id))
            {
                return Err(Refusal::UnknownExecutionContext);
            }
        }
        Ok(())
    }
}

/// An object id is `ISOLATE.CONTEXT.NUMBER`.
fn parse_context_id(object_id: &str) -> Option<i64> {
    object_id.split('.').nth(1)?.parse().ok()
}

impl Proxy {
    pub(super) fn route_script(
        &mut self,
        command: &Command,
        params: &mut Params,
    ) -> Result<Route, Refusal> {
        if let Some(declaration) = params.get::<String>("functionDeclaration")?
            && super::retries::is_click_function(&declaration)
            && let Some(error) = self.host.take_input_error()
        {
            return Err(error.into());
        }
        self.has_run_script = true;
        let worlds = &mut self.get_page_session(command)?.worlds;
        worlds.restrict_context(command.method(), params)?;
        Ok(match command.method() {
            "Runtime.getProperties" => {
                worlds.deferred_commands = Some(VecDeque::new());
                Route::Intercept(Self::finish_property_read)
            }
            "Runtime.evaluate" | "Runtime.callFunctionOn" => Route::Intercept(Self::finish_script),
            _ => Route::Forward,
        })
    }

    /// If no input was waiting for a refused request, the next script throws the reason. Clients
    /// would take a protocol error for a navigation, and retry.
    fn finish_script(&mut self, command: &Command, response: BrowserResponse) {
        self.input_object.record_script_result(&response);
        let is_repeated = self.recent_scripts.record_script(command);
        let input_error = is_repeated.then(|| self.host.take_input_error()).flatten();
        let Some(ErrorReport { code, reason }) = input_error.or_else(|| self.host.take_refusal())
        else {
            return command.respond(response);
        };
        let description = format!("Error: Holdpoint: {code}: {reason}");
        let exception = json!({ "type": "object", "subtype": "error", "className": "Error", "description": description });
        let details = json!({ "exceptionId": 0, "text": "Uncaught", "lineNumber": 0, "columnNumber": 0, "exception": exception });
        let result = json!({ "result": exception, "exceptionDetails": details });
        command.respond(BrowserResponse::from_value(result));
    }

    /// Object ids are sequential, so no command may use one until the hidden ones are released.
    pub(super) fn defer_during_property_read(&mut self, command: Command) -> Option<Command> {
        let method = command.method();
        let may_use_objects = method.starts_with("Runtime.") || method.starts_with("DOM.");
        let session = self.sessions.get_mut(command.session_id());
        match session.and_then(|session| session.worlds.deferred_commands.as_mut()) {
            Some(commands) if may_use_objects => {
                commands.push_back(command);
                None
            }
            _ => Some(command),
        }
    }

    fn finish_property_read(&mut self, command: &Command, response: BrowserResponse) {
        match response {
            BrowserResponse::Result(result) => match remove_hidden_properties(command, &result) {
                Ok(properties) => command.respond(BrowserResponse::from_value(properties)),
                // The hidden objects could not be released, so the client must not go on.
                Err(_) => return self.outbox.closed().cancel(),
            },
            error => command.respond(error),
        }
        let session = self.sessions.get_mut(command.session_id());
        let deferred = session.and_then(|session| session.worlds.deferred_commands.take());
        for command in deferred.into_iter().flatten() {
            self.execute_command(command);
        }
    }

    pub(super) fn route_world_command(
        &mut self,
        command: &Command,
        params: &mut Params,
    ) -> Result<Route, Refusal> {
        match command.method() {
            "Page.addScriptToEvaluateOnNewDocument" => {
                let world_name: String = params.get("worldName")?.unwrap_or_default();
                self.guard_world(command, &world_name)?;
                return Ok(Route::Intercept(Self::record_script_identifier));
            }
            "Page.removeScriptToEvaluateOnNewDocument" => {
                let identifier = params.require("identifier")?;
                let worlds = &mut self.get_page_session(command)?.worlds;
                if !worlds.script_identifiers.remove(&identifier) {
                    return Err(Refusal::ForeignScript(identifier));
                }
            }
            "Page.createIsolatedWorld" => {
                let world_name = params.get::<String>("worldName")?;
                let world_name = world_name.filter(|name| !name.is_empty());
                let world_name = world_name.as_deref().unwrap_or(UNNAMED_WORLD_NAME);
                params.set("worldName", world_name);
                // The new context can be used only once an event has given its unique id.
                let worlds = &mut self.get_page_session(command)?.worlds;
                if !std::mem::replace(&mut worlds.is_runtime_enabled, true) {
                    command
                        .session()
                        .send_untyped_no_wait("Runtime.enable", json!({}));
                }
                self.guard_world(command, world_name)?;
            }
            "Runtime.addBinding" => {
                let name: String = params.require("name")?;
                let world_name: Option<String> = params.get("executionContextName")?;
                self.check_name_is_free(&name)?;
                self.check_name_is_free(&world_name.unwrap_or_default())?;
                let worlds = &self.get_page_session(command)?.worlds;
                if let Some(id) = params.get::<i64>("executionContextId")?
                    && !worlds.unique_ids.contains_key(&id)
                {
                    return Err(Refusal::UnknownExecutionContext);
                }
            }
            "Runtime.enable" => self.get_page_session(command)?.worlds.is_runtime_enabled = true,
            _ => return Err(Refusal::Unlisted),
        }
        Ok(Route::Forward)
    }

    fn check_name_is_free(&self, name: &str) -> Result<(), Refusal> {
        if name.starts_with(self.browser.reserved_world_name)
            || name == self.browser.transport_binding_name
        {
            return Err(Refusal::ReservedName(name.to_owned()));
        }
        Ok(())
    }

    /// Makes the transport guard the first of the client's scripts in `world_name`. An isolated world
    /// has a `WebSocket` of its own, and Chromium does not order the scripts of different sessions.
    fn guard_world(&mut self, command: &Command, world_name: &str) -> Result<(), Refusal> {
        self.check_name_is_free(world_name)?;
        let worlds = &mut self.get_page_session(command)?.worlds;
        if worlds.guarded_world_names.insert(world_name.to_owned()) {
            let mut params =
                json!({ "source": self.browser.transport_guard, "runImmediately": true });
            if world_name != MAIN_WORLD_NAME {
                params["worldName"] = world_name.into();
            }
            let session = command.session();
            session.send_untyped_no_wait("Page.enable", json!({}));
            session.send_untyped_no_wait("Page.addScriptToEvaluateOnNewDocument", params);
        }
        Ok(())
    }

    fn record_script_identifier(&mut self, command: &Command, response: BrowserResponse) {
        if let BrowserResponse::Result(result) = &response
            && let Ok(identifier) =
                Params::parse(result).and_then(|result| result.require("identifier"))
            && let Ok(session) = self.get_page_session(command)
        {
            session.worlds.script_identifiers.insert(identifier);
        }
        command.respond(response);
    }
}

fn remove_hidden_properties(command: &Command, result: &RawValue) -> Result<Params, Refusal> {
    let mut properties = Params::parse(result)?;
    for list_name in HIDDEN_PROPERTY_LISTS {
        for property in properties
            .get::<Vec<Params>>(list_name)?
            .unwrap_or_default()
        {
            for field_name in ["value", "get", "set"] {
                let object = property.get::<Params>(field_name)?.unwrap_or_default();
                if let Some(object_id) = object.get::<Value>("objectId")? {
                    let params = json!({ "objectId": object_id });
                    command
                        .session()
                        .send_untyped_no_wait("Runtime.releaseObject", params);
                }
            }
        }
        properties.remove(list_name);
    }
    Ok(properties)
}
