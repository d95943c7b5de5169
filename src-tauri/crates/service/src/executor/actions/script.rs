//! The `eval` step.

use super::supervision::supervise_step;
use crate::{
    error::ServiceError,
    executor::context::StepContext,
    secrets::SecretStore,
    session::Session,
    supervisor::{InputKind, mark_dispatched},
    task::{OPTIONAL_READ_TIMEOUT, read_optional},
};
use futures::FutureExt;
use holdpoint_browser::Tab;
use holdpoint_model::{ErrorReport, Field, Origin, Phase};
use serde_json::Value;

pub(super) async fn evaluate_script(
    context: &mut StepContext<'_>,
    source: &str,
) -> Result<Phase, ErrorReport> {
    let session = context.session();
    let step = context.step();
    let tab = session.get_or_open_tab().await?;
    context.progress().wait_for_late_writes(&tab).await?;
    context.progress().check_tab_accepts_input(&tab)?;
    check_script_allowed(context, &tab)?;
    let target = step.on.as_ref();
    // `read_script` returns `None` for a script with side effects, which is then supervised.
    let may_be_read_only = step.expect.is_none() && !step.irreversible;
    if may_be_read_only
        && let Some(mut value) = context
            .progress()
            .run_page_call(&tab, tab.read_script(source, target))
            .await?
    {
        mask_script_result(session, &tab, &mut value, Vec::new()).await;
        context.detail_mut().record.result = Some(value);
        context.detail_mut().step = Some(step.clone());
        return Ok(Phase::Verified);
    }

    session
        .lock_secret_exposure()
        .record_script(Origin::from_url(&tab.url()));
    // The script may clear or send a field that it has read.
    let earlier_fields = read_fields(&tab).await;
    session.redactor().learn_form(&earlier_fields);
    let dispatch = || {
        async {
            tab.run_script(source, target)
                .await
                .map(Some)
                .map_err(mark_dispatched)
        }
        .boxed()
    };
    let result = supervise_step(context, &tab, InputKind::Script(source), dispatch).await;
    if let Some(value) = &mut context.detail_mut().record.result {
        mask_script_result(session, &tab, value, earlier_fields).await;
    }
    result
}

fn check_script_allowed(context: &StepContext<'_>, tab: &Tab) -> Result<(), ServiceError> {
    let session = context.session();
    let origin = Origin::from_url(&tab.url());
    let has_received_secret = session.lock_secret_exposure().has_received_secret(&origin);
    // A profile keeps its storage, so an origin may have received its secret in an earlier session.
    let may_have_stored_secret = session.options().profile.is_some()
        && SecretStore::new(context.broker().get_policy().secrets).has_secret_for(&origin);
    if has_received_secret || may_have_stored_secret {
        return Err(ServiceError::ScriptAfterSecret(origin));
    }
    Ok(())
}

/// Masks the values of the page's secret fields, and of `earlier_fields`, in a script's `result`.
async fn mask_script_result(
    session: &Session,
    tab: &Tab,
    result: &mut Value,
    mut earlier_fields: Vec<Field>,
) {
    if !matches!(result, Value::Null | Value::Bool(_)) {
        earlier_fields.extend(read_fields(tab).await);
        session
            .redactor()
            .mask_script_result(result, &earlier_fields);
    }
}

/// Empty if the page cannot be read, as behind a dialog.
async fn read_fields(tab: &Tab) -> Vec<Field> {
    if tab.dialog().is_some() {
        return Vec::new();
    }
    read_optional(
        "read the page's fields",
        OPTIONAL_READ_TIMEOUT,
        tab.read_fields(),
    )
    .await
    .unwrap_or_default()
}
