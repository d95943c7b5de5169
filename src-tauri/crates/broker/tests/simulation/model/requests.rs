//! The network: pauses requests, and checks each one that the broker sends.

use super::{PAYMENTS, RequestModel, Simulation};
use crate::events::{RequestKind, SESSION_COUNT};
use holdpoint_broker::{InterceptAction, PausedRequest};
use holdpoint_model::*;

impl Simulation<'_> {
    pub(super) fn select_request(
        &self,
        index: usize,
        predicate: impl Fn(&RequestModel) -> bool,
    ) -> Option<RequestId> {
        let ids: Vec<_> = self
            .requests
            .iter()
            .filter(|(_, request)| predicate(request))
            .map(|(id, _)| *id)
            .collect();
        ids.get(index % ids.len().max(1)).copied()
    }

    pub(super) fn pause_request(&mut self, agent_index: usize, kind: RequestKind) {
        let shown_payment = format!(
            r#"{{"payee":"{}","amount":"{}"}}"#,
            PAYMENTS[agent_index].0, PAYMENTS[agent_index].1
        );
        let invoice;
        let (method, path, body) = match kind {
            RequestKind::Invoice(number) => {
                let members = format!(r#","currency":"EUR","reference":"INV-{number}"}}"#);
                invoice = shown_payment.replace('}', &members);
                ("POST", "transfers", invoice.as_str())
            }
            RequestKind::Transfer(0) => ("POST", "transfers", shown_payment.as_str()),
            RequestKind::Transfer(_) => (
                "POST",
                "transfers",
                r#"{"payee":"Walnut Dairy","amount":"990.00"}"#,
            ),
            RequestKind::Opaque(0) => ("POST", "q/7", r#"{"k":1}"#),
            RequestKind::Opaque(_) => ("POST", "q/7", r#"{"k":2}"#),
            RequestKind::Stage(0) => ("POST", "issuer", r#"{"creq":"eyJjIjozfQ"}"#),
            RequestKind::Stage(_) => ("POST", "transfers/tr_70011/capture", "{}"),
            RequestKind::SecondCharge => ("POST", "charges", r#"{"transfer_id":"tr_70011"}"#),
            RequestKind::Basket => ("POST", "basket/add", r#"{"sku":"7","quantity":1}"#),
            RequestKind::Read => ("GET", "rates", ""),
        };
        let raw = RawRequest {
            method: method.to_owned(),
            url: format!("https://bank.example/{path}"),
            headers: vec![("content-type".to_owned(), "application/json".to_owned())],
            body: body.into(),
            ..RawRequest::default()
        };
        let (id, (session, tab)) = (
            RequestId(self.requests.len() as u64),
            self.get_ids(agent_index),
        );
        let content = format!("{path} {body}");
        self.requests.insert(
            id,
            RequestModel {
                agent_index,
                kind,
                content,
                approved_on: None,
                is_revoked: false,
                was_sent: false,
                was_aborted: false,
                response: None,
            },
        );
        let job = self.broker.begin_request(PausedRequest {
            session,
            id,
            tab: Some(tab),
            raw,
            redirect_of: None,
        });
        self.jobs.extend(job);
    }

    pub(super) fn run_next_job(&mut self) {
        if let Some(job) = self.jobs.pop_front() {
            self.jobs.extend(self.broker.finish_request(job.run()));
        }
    }

    /// Whether `id` is a stage that follows a submit of its outcome. If so, checks that it may.
    fn check_joined_stage(&self, id: RequestId) -> bool {
        let request = &self.requests[&id];
        let (None, Some(outcome)) = (&request.approved_on, self.find_stored_outcome(id)) else {
            return false;
        };
        let records = outcome.requests.iter();
        let earlier: Vec<_> = records
            .map(|record| &self.requests[&record.write.id])
            .filter(|other| other.is_submit() && other.was_sent)
            .collect();
        let is_stage = match request.kind {
            RequestKind::Stage(_) => true,
            // After nothing but 3-D Secure messages, it is the transaction's one charge.
            RequestKind::Transfer(0) | RequestKind::SecondCharge => earlier
                .iter()
                .all(|other| other.kind == RequestKind::Stage(0)),
            _ => false,
        };
        if !is_stage {
            return false;
        }
        for other in &earlier {
            assert_ne!(other.kind, request.kind, "a stage was sent twice");
            assert!(!other.is_revoked, "a stage was sent after a revocation");
            assert_eq!(other.agent_index, request.agent_index);
        }
        !earlier.is_empty()
    }

    pub(super) fn send_request(&mut self, id: RequestId, action: InterceptAction) {
        let is_joined_stage = self.check_joined_stage(id);
        let request = self.requests.get_mut(&id).unwrap();
        assert!(
            !request.was_sent && !request.was_aborted,
            "a request was sent twice, or after it was aborted"
        );
        request.was_sent = true;
        if !request.is_submit() {
            return;
        }
        assert_eq!(action, InterceptAction::ContinueAndTrack);
        let is_covered = !is_joined_stage && self.check_covered_submit(id);
        let request = &self.requests[&id];
        if let Some(approval_request) = request.approved_on.clone() {
            assert!(
                self.released
                    .insert((approval_request, request.content.clone())),
                "one approval sent two copies of {}",
                request.content
            );
        } else if is_joined_stage {
            self.coverage.stages += 1;
        } else if !is_covered {
            assert_ne!(
                request.kind,
                RequestKind::Transfer(1),
                "a transfer was sent that contradicts the card"
            );
            let unused_approval_count = &mut self.agents[request.agent_index].unused_approval_count;
            *unused_approval_count = unused_approval_count
                .checked_sub(1)
                .expect("a submit was sent with no approval");
        }
        let own_id = self
            .find_stored_outcome(id)
            .expect("a submit was sent before it was durable")
            .id
            .clone();
        let other_count = self
            .broker
            .build_pending_outcomes()
            .into_iter()
            .filter(|outcome| outcome.id != own_id)
            .count();
        assert_eq!(
            other_count, 0,
            "a submit was sent while another outcome on its site was unknown"
        );
        let sessions: Vec<_> = (0..SESSION_COUNT)
            .map(|agent_index| self.get_ids(agent_index).0)
            .collect();
        let open = sessions
            .iter()
            .flat_map(|session| self.broker.list_open_outcomes(session));
        let other_count = open
            .filter(|outcome| outcome.id != own_id && outcome.state == OutcomeState::InFlight)
            .count();
        assert_eq!(
            other_count, 0,
            "a submit was sent while another on its site was in flight"
        );
        self.coverage.submits += 1;
    }
}
