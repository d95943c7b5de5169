//! Whether two transactions, each with its own approval, are one purchase.

use super::identifiers::IdentifierMatch;
use super::{StageEvidence, Transaction};

impl Transaction {
    /// A copy for [`Self::join_purchase`]. `None` unless this is a payment that sent a request.
    pub fn to_purchase(&self) -> Option<Self> {
        if self.is_empty() || !self.is_payment() {
            return None;
        }
        let mut purchase = self.clone();
        for hop in std::mem::take(&mut purchase.redirects) {
            let origin = &hop.request.write.endpoint.origin;
            let mut stages = self.stages.iter().map(|stage| &stage.request.write);
            if stages.any(|write| Some(write.id) == hop.start && write.endpoint.origin != *origin) {
                purchase.issued.add_provider_redirect(&hop.request);
            }
        }
        Some(purchase)
    }

    /// Returns the stages of both if `later` names this purchase's order or payment in a stage that
    /// could have joined it, and has no further charge.
    pub fn join_purchase(&self, later: &Self) -> Option<Self> {
        let later = later.to_purchase()?;
        let mut purchase = self.clone();
        let mut names_record = false;
        for stage in &later.stages {
            let request = &stage.request;
            match purchase.find_stage_evidence(request, &[]) {
                Some(StageEvidence::Identifier) => {
                    names_record |= self.issued.match_request(request) == IdentifierMatch::Record;
                }
                None if purchase.find_additional_payment(request).is_some() => return None,
                _ => {}
            }
            purchase.add_stage(request.clone());
        }
        purchase.issued.append(later.issued);
        purchase.status = later.status;
        names_record.then_some(purchase)
    }
}
