//! A route and its documentation. The router and the OpenAPI document are built from the same tables of these.

use axum::{
    handler::Handler,
    http::Method,
    routing::{MethodFilter, MethodRouter, on},
};
use schemars::{JsonSchema, Schema, SchemaGenerator};

type SchemaFactory = fn(&mut SchemaGenerator) -> Schema;

/// `S` is the state that the handler can extract.
pub struct Route<S> {
    pub spec: RouteSpec,
    pub handler: MethodRouter<S>,
}

#[derive(Default)]
pub struct RouteSpec {
    pub method: Method,
    pub path: &'static str,
    pub summary: &'static str,
    pub accepts_idempotency_key: bool,
    pub query_schema: Option<SchemaFactory>,
    pub body_schema: Option<SchemaFactory>,
    pub response_schema: Option<SchemaFactory>,
    pub response_media_types: &'static [&'static str],
}

impl<S: Clone + Send + Sync + 'static> Route<S> {
    pub fn new<T: 'static>(
        method: Method,
        path: &'static str,
        handler: impl Handler<T, S>,
    ) -> Self {
        let method_filter = MethodFilter::try_from(method.clone()).expect("a standard method");
        Self {
            spec: RouteSpec {
                method,
                path,
                ..RouteSpec::default()
            },
            handler: on(method_filter, handler),
        }
    }

    pub fn with_idempotency_key(mut self) -> Self {
        self.spec.accepts_idempotency_key = true;
        self
    }

    pub fn with_query<T: JsonSchema>(mut self) -> Self {
        self.spec.query_schema = Some(T::json_schema);
        self
    }

    pub fn with_body<T: JsonSchema>(mut self) -> Self {
        self.spec.body_schema = Some(SchemaGenerator::subschema_for::<T>);
        self
    }

    pub fn with_json_response<T: JsonSchema>(mut self, summary: &'static str) -> Self {
        self.spec.response_schema = Some(SchemaGenerator::subschema_for::<T>);
        self.with_raw_response(&["application/json"], summary)
    }

    pub fn with_raw_response(
        mut self,
        media_types: &'static [&'static str],
        summary: &'static str,
    ) -> Self {
        self.spec.response_media_types = media_types;
        self.spec.summary = summary;
        self
    }
}
