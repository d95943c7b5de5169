//! Network interception. Every HTTP request and WebSocket message is held here until the owner of
//! its browser context continues or aborts it.

mod client_requests;
mod context_network;
mod error;
mod fetch;
mod http_requests;
mod initiators;
mod interceptor;
mod local_network;
mod paused_request;
mod proxy;
mod recent_frames;
mod redirect_chains;
mod request_table;
mod response_body;
mod route_check;
mod started_requests;
mod target_info;
mod transport_shim;
mod types;
mod uploads;
mod websockets;

pub(crate) use {
    context_network::{ContextNetwork, NetworkTarget, RequestOwner, TargetLookup},
    interceptor::NetworkInterceptor,
    proxy::BrowserProxy,
    types::InterceptAction,
};
