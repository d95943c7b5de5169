//! A shop, a bank and a scripted agent that uses them.
//!
//! The sites are ordinary pages and the agent uses the public HTTP API, so the demo is subject to every guard that real work is.

mod agent;
mod bank;
mod error;
mod layout;
mod script;
mod shop;

pub use error::Error;

use agent::Agent;
use holdpoint_model::{ErrorCode, ErrorReport};
use tokio::net::TcpListener;

/// Serves the shop and the bank, and runs the agent's script. The sites and the session stay open afterwards.
pub async fn run(api_url: String, agent_token: String) -> Result<(), Error> {
    let bank = bank::Bank::default();
    let shop_url = serve_site("kiln", shop::build_router()).await?;
    let bank_url = serve_site("harbour", bank.build_router()).await?;
    println!("demo shop at {shop_url}, bank at {bank_url}");

    let agent = Agent::open_session(api_url, agent_token).await?;
    match script::run_script(&agent, &shop_url, &bank_url, &bank).await {
        // The operator may stop the agent or close its session at any moment.
        Err(Error::Refused(ErrorReport {
            code: ErrorCode::Stopped | ErrorCode::UnknownId,
            ..
        })) => {}
        result => result?,
    }
    println!(
        "demo ended; transfers received by the bank: {}",
        bank.transfer_count()
    );
    Ok(())
}

async fn serve_site(subdomain: &str, router: axum::Router) -> std::io::Result<String> {
    let listener = TcpListener::bind("127.0.0.1:0").await?;
    let url = format!(
        "http://{subdomain}.localhost:{}",
        listener.local_addr()?.port()
    );
    tokio::spawn(axum::serve(listener, router).into_future());
    Ok(url)
}
