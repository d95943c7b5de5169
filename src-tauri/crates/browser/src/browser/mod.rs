//! One browser process and its contexts.

mod registry;
mod router;
mod setup;
mod user_agent;

use crate::{
    context::Context,
    error::BrowserError,
    event::{Event, EventSink},
    network::{BrowserProxy, ContextNetwork, NetworkInterceptor},
    process::{self, BrowserProcess, LaunchOptions},
    storage::{StorageState, record_login_hosts, write_storage_state},
};
use chromiumoxide_cdp::cdp::browser_protocol::{
    browser::{BrowserContextId, CloseParams},
    emulation::SetUserAgentOverrideParams,
};
use futures::future::join_all;
use holdpoint_cdp::{CdpEvent, CdpSession, EventSubscriber};
use holdpoint_model::ErrorReport;
use parking_lot::Mutex;
use registry::TargetRegistry;
use router::EventRouter;
use std::{
    path::PathBuf,
    sync::{Arc, OnceLock, Weak},
    time::Duration,
};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

const STARTUP_TIMEOUT: Duration = Duration::from_secs(60);
const EXIT_TIMEOUT: Duration = Duration::from_secs(5);

/// Call `close` to end it in order. Dropping the last clone kills the process, which never outlives this one.
#[derive(Clone)]
pub struct Browser(Arc<BrowserInner>);

struct BrowserInner {
    session: CdpSession,
    options: LaunchOptions,
    registry: Arc<TargetRegistry>,
    interceptor: NetworkInterceptor,
    process: Mutex<Option<BrowserProcess>>,
    exited: CancellationToken,
    user_agent_command: OnceLock<SetUserAgentOverrideParams>,
}

/// It holds a weak reference, so that the connection does not keep the process alive.
struct BrowserSubscriber(Weak<BrowserInner>);

impl EventSubscriber for BrowserSubscriber {
    fn handle_event(&self, event: &CdpEvent) {
        if let Some(browser) = self.0.upgrade() {
            let router = EventRouter {
                browser_session: &browser.session,
                registry: &browser.registry,
                interceptor: &browser.interceptor,
                user_agent_command: browser.user_agent_command.get(),
            };
            router.route_event(event);
        }
    }

    fn handle_close(&self) {
        let Some(browser) = self.0.upgrade() else {
            return;
        };
        tracing::info!("the browser exited");
        let contexts = browser.registry.list_contexts();
        browser.registry.remove_targets(|_| true);
        for context in contexts {
            context.handle_browser_exit();
        }
        browser.exited.cancel();
    }
}

impl Browser {
    pub async fn launch(mut options: LaunchOptions) -> Result<Browser, ErrorReport> {
        let executable = process::find_executable(&options)?;
        options.executable = Some(executable.clone());
        let proxy = BrowserProxy::start(&options).await?;
        let (process, connection) =
            BrowserProcess::spawn(executable, &options, proxy.get_browser_flags()).await?;
        let session = CdpSession::root(connection.clone());
        let registry = Arc::new(TargetRegistry::default());
        let browser = Arc::new(BrowserInner {
            interceptor: NetworkInterceptor::new(proxy, session.clone(), registry.clone()),
            session,
            options,
            registry,
            process: Mutex::default(),
            exited: CancellationToken::new(),
            user_agent_command: OnceLock::new(),
        });
        // Chromium emits no event before the first command, so the subscriber misses none.
        connection.subscribe(BrowserSubscriber(Arc::downgrade(&browser)));

        let startup = async {
            let ((), user_agent_command) = tokio::try_join!(
                browser.interceptor.enable(),
                user_agent::build_user_agent_command(&browser.session)
            )?;
            if let Some(command) = user_agent_command {
                browser.user_agent_command.get_or_init(|| command);
            }
            setup::enable_auto_attach(&browser.session).await
        };
        if !matches!(timeout(STARTUP_TIMEOUT, startup).await, Ok(Ok(()))) {
            return Err(process.abort_startup().await.into());
        }
        *browser.process.lock() = Some(process);
        Ok(Self(browser))
    }

    pub fn is_alive(&self) -> bool {
        self.0.session.connection().is_open()
    }

    pub fn has_contexts(&self) -> bool {
        !self.0.registry.list_contexts().is_empty()
    }

    /// With a `profile_dir`, this is the browser's one persistent context.
    pub async fn new_context(
        &self,
        download_directory: PathBuf,
        sink: EventSink,
    ) -> Result<Context, ErrorReport> {
        let network_sink = {
            let sink = sink.clone();
            move |event| sink(event)
        };
        let (id, network) = if self.is_persistent() {
            if self.has_contexts() {
                return Err(BrowserError::ProfileInUse.into());
            }
            (
                None,
                self.0
                    .interceptor
                    .create_default_context_network(network_sink),
            )
        } else {
            let network = self
                .0
                .interceptor
                .create_isolated_context_network(network_sink)
                .await?;
            (Some(self.create_isolated_context(&network).await?), network)
        };
        let context = Context::new(
            id,
            &self.0.session,
            &self.0.options,
            network,
            self.0.options.map_to_writable_directory(download_directory),
            sink,
        );
        self.0.registry.add_context(&context);
        Ok(context)
    }

    /// Writes `state` to the browser's profile. No request reaches a server: each origin is opened as a blank page.
    pub async fn import_storage_state(
        &self,
        state: StorageState,
        download_directory: PathBuf,
    ) -> Result<(), ErrorReport> {
        let network_slot = Arc::new(OnceLock::<Weak<ContextNetwork>>::new());
        let sink = {
            let network_slot = network_slot.clone();
            move |event| {
                if let Event::Request { id, .. } = event
                    && let Some(network) = network_slot.get().and_then(Weak::upgrade)
                {
                    network.fulfill_with_blank_page(id);
                }
            }
        };
        let context = self.new_context(download_directory, Arc::new(sink)).await?;
        network_slot.get_or_init(|| Arc::downgrade(context.network()));
        let tab = context.open_tab().await?;
        Ok(write_storage_state(tab.page(), context.network(), state).await?)
    }

    pub async fn close(&self) {
        if timeout(EXIT_TIMEOUT, self.close_gracefully())
            .await
            .is_err()
        {
            tracing::warn!("the browser did not close in time, so it is killed");
        }
        let process = self.0.process.lock().take();
        if let Err(error) = tokio::task::spawn_blocking(|| drop(process)).await {
            tracing::error!(%error, "killing the browser failed");
        }
        if timeout(EXIT_TIMEOUT, self.0.exited.cancelled())
            .await
            .is_err()
        {
            tracing::warn!("the browser's connection is still open after the kill");
        }
    }

    async fn close_gracefully(&self) {
        join_all(self.0.registry.list_contexts().iter().map(Context::close)).await;
        // Only a persistent profile has anything to write before the process ends.
        if self.is_persistent() {
            if let Some(directory) = &self.0.options.profile_dir {
                record_login_hosts(&self.0.session, directory).await;
            }
            self.0.session.send_no_wait(CloseParams::default());
            self.0.exited.cancelled().await;
        }
    }

    fn is_persistent(&self) -> bool {
        self.0.options.profile_dir.is_some()
    }

    async fn create_isolated_context(
        &self,
        network: &ContextNetwork,
    ) -> Result<BrowserContextId, BrowserError> {
        let command = network.build_context_command();
        Ok(self.0.session.send(command).await?.browser_context_id)
    }
}
