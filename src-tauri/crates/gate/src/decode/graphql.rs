//! Finds the fields that a GraphQL document selects. The operation name that its author chose is ignored.

use super::call::{Call, CallKind};
use super::parameter::get_leaf_key;
use crate::vocabulary::category::NONE;
use apollo_parser::Parser;
use apollo_parser::cst::{self, CstNode};

const MAX_RECURSION_DEPTH: usize = 100;
const MAX_TOKENS: usize = 200_000;

/// Sets the kind, operations and inline arguments of `call` from its GraphQL documents. Returns whether it has valid ones.
pub fn apply_graphql_document(call: &mut Call) -> bool {
    let documents: Vec<_> = call
        .parameters
        .iter()
        .filter(|parameter| {
            get_leaf_key(&parameter.name) == "query"
                && parameter.value.contains('{')
                && parameter.is_top_level()
        })
        .map(|parameter| parameter.value.clone())
        .collect();
    let Some((kind, operations)) = parse_operations(&documents) else {
        return false;
    };
    call.kind = kind;
    for parameter in &mut call.parameters {
        // Under the key `query`, a document would otherwise count as a search term.
        if documents.contains(&parameter.value) {
            parameter.categories = NONE;
        }
    }
    call.operations.clear();
    let selection_sets = operations
        .iter()
        .filter_map(cst::OperationDefinition::selection_set);
    for selection in selection_sets.flat_map(|set| set.selections()) {
        match selection {
            cst::Selection::Field(field) => add_field(call, &field),
            _ => call.operations.push("fragment".to_owned()),
        }
    }
    true
}

/// The mutations in `documents` or, if there are none, the queries.
fn parse_operations(documents: &[String]) -> Option<(CallKind, Vec<cst::OperationDefinition>)> {
    let mut mutations = Vec::new();
    let mut queries = Vec::new();
    for document in documents {
        let tree = Parser::new(document)
            .recursion_limit(MAX_RECURSION_DEPTH)
            .token_limit(MAX_TOKENS)
            .parse();
        if tree.errors().next().is_some() {
            return None;
        }
        for definition in tree.document().definitions() {
            let cst::Definition::OperationDefinition(operation) = definition else {
                continue;
            };
            if operation
                .operation_type()
                .is_some_and(|kind| kind.mutation_token().is_some())
            {
                mutations.push(operation);
            } else {
                queries.push(operation);
            }
        }
    }
    // Servers differ in which of several operations they run, so one mutation decides.
    if !mutations.is_empty() {
        return Some((CallKind::GraphqlMutation, mutations));
    }
    (!queries.is_empty()).then_some((CallKind::GraphqlQuery, queries))
}

fn add_field(call: &mut Call, field: &cst::Field) {
    let name = format_name(field.name());
    for argument in field.arguments().iter().flat_map(cst::Arguments::arguments) {
        let path = format!("{name}.{}", format_name(argument.name()));
        add_literal(call, &path, argument.value());
    }
    if name != "__typename" {
        call.operations.push(name);
    }
}

fn format_name(name: Option<cst::Name>) -> String {
    name.map(|name| name.text().to_string()).unwrap_or_default()
}

fn add_literal(call: &mut Call, path: &str, value: Option<cst::Value>) {
    match value {
        None | Some(cst::Value::Variable(_)) => {}
        Some(cst::Value::ObjectValue(object)) => {
            for field in object.object_fields() {
                let field_path = format!("{path}.{}", format_name(field.name()));
                add_literal(call, &field_path, field.value());
            }
        }
        Some(cst::Value::ListValue(list)) => {
            for item in list.values() {
                add_literal(call, path, Some(item));
            }
        }
        Some(scalar) => {
            let source = scalar.syntax().text().to_string();
            call.push_parameter(
                path,
                source.trim_matches([' ', ',', '\n']).trim_matches('"'),
            );
        }
    }
}
