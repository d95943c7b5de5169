//! Launches and drives Chromium, and intercepts all of its traffic.
//!
//! Each layer imports only those after it: `browser`, `client`, `context`, `tab`; the operations (`storage`, `navigation`, `certificate_prompt`, `evaluate`, `input`, `observe`, `wait`, `capture`); `injected`; `target`.

mod browser;
mod capture;
mod certificate_prompt;
mod client;
mod context;
mod downloads;
mod error;
mod evaluate;
mod event;
mod geometry;
mod injected;
mod input;
mod navigation;
mod network;
mod observe;
mod process;
mod running_chrome;
mod storage;
mod tab;
mod target;
#[cfg(test)]
mod test_support;
mod wait;

pub(crate) use target::TargetKind;
pub use {
    browser::Browser,
    capture::{LiveFrame, Screencast},
    client::ClientSetup,
    context::Context,
    error::InputError,
    event::Event,
    injected::types::{IndicatorKind, PageIndicator, Severity},
    input::{
        ResolvedTarget,
        operator::{OperatorKeyEvent, OperatorPointerEvent, OperatorWheelEvent},
    },
    process::{LaunchOptions, PrivatePorts, check_executable, is_valid_proxy_url, remove_profile},
    running_chrome::{ChromeLink, ChromeSite, SiteExport},
    storage::{StorageState, read_login_hosts},
    tab::Tab,
};
