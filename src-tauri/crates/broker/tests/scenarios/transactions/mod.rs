//! `docs/transactions.md`: "Payments" and "When a transaction ends".

mod ending;
mod incidental_requests;
mod named_actions;
mod one_approval;
mod own_card;
mod provider_page;

use crate::stages::Stage;

const TOKENISATION: Stage = (
    "https://provider.example/graphql",
    r#"{"query":"mutation T($input: I!) { tokenizeCreditCard(input: $input) { token } }","variables":{"input":{"creditCard":{"number":"4111111111111111","cvv":"737"}}}}"#,
    r#"{"data":{"tokenizeCreditCard":{"token":"tokencc_77ab01"}}}"#,
);
const INTENT_CONFIRMATION: Stage = (
    "https://provider.example/v1/payment_intents/pi_7001aa/confirm",
    "card[number]=4111111111111111&key=pk_live_12345",
    r#"{"id":"pi_7001aa","amount":4000,"customer":"cus_550012","status":"requires_action","next_action":{"three_d_secure_2_source":"src_8802bb"}}"#,
);
const SETTLED_PAYMENT: Stage = (
    "/payments",
    r#"{"amount":"40.00","payment_token":"tok_3003cc"}"#,
    r#"{"id":"pay_4004dd","customer_id":"cus_550012","status":"succeeded"}"#,
);
const ORDER: Stage = (
    "/api/orders",
    r#"{"cart":[{"id":"mug","quantity":1}],"merchant_id":"m_1001"}"#,
    r#"{"id":"8XK20011AB","status":"CREATED"}"#,
);
const CAPTURE: Stage = ("/api/orders/8XK20011AB/capture", "{}", "{}");
const CHALLENGE: Stage = ("https://issuer.example/acs", "creq=eyJjIjozfQ", "");
