//! Keeps secrets and scripts apart within one session.

use crate::error::ServiceError;
use holdpoint_model::Origin;
use std::collections::HashSet;

/// A script can read a secret that was typed before it or, with a listener, after it. So an origin
/// receives either secrets or scripts, never both.
#[derive(Default)]
pub(crate) struct SecretExposure {
    secret_origins: HashSet<Origin>,
    script_origins: HashSet<Origin>,
}

impl SecretExposure {
    /// Records that `origins` receive the secret `name`, unless a script has run on one of them.
    pub fn record_secret(&mut self, name: &str, origins: [Origin; 2]) -> Result<(), ServiceError> {
        if let Some(origin) = origins
            .iter()
            .find(|origin| self.script_origins.contains(origin))
        {
            return Err(ServiceError::SecretAfterScript {
                name: name.to_owned(),
                origin: origin.clone(),
            });
        }
        self.secret_origins.extend(origins);
        Ok(())
    }

    pub fn record_script(&mut self, origin: Origin) {
        self.script_origins.insert(origin);
    }

    pub fn has_received_secret(&self, origin: &Origin) -> bool {
        self.secret_origins.contains(origin)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn create_origins() -> [Origin; 2] {
        ["https://pay.example", "https://shop.example"].map(Origin::from_url)
    }

    #[test]
    fn a_secret_exposes_the_origins_of_the_frame_and_the_page() {
        let mut exposure = SecretExposure::default();
        exposure.record_secret("pin", create_origins()).unwrap();
        for origin in create_origins() {
            assert!(exposure.has_received_secret(&origin));
        }
    }

    #[test]
    fn a_script_on_either_origin_blocks_the_secret() {
        for origin in create_origins() {
            let mut exposure = SecretExposure::default();
            exposure.record_script(origin);
            assert!(exposure.record_secret("pin", create_origins()).is_err());
        }
    }
}
