//! Generates `page/bindings.ts` from the declarations in `methods.rs`.

use super::{
    DRIVER_POINTER_TWIST,
    call::{RemoteElement, RemoteShadowRoot},
    methods::{self, MethodSignature},
    value_markers::{MARKER_END, MARKER_SEPARATOR, MARKER_START},
};
use crate::{
    error::{ActionabilityError, RETRY_UNTIL_DEADLINE_MS},
    target::{REGIONS_BINDING_NAME, browser_prompts::BROWSER_SCHEMES},
};
use heck::ToLowerCamelCase;
use specta::{
    Format, FormatError, Type, Types,
    datatype::{DataType, Primitive},
};
use specta_typescript::{Typescript, define, primitives};
use specta_util::Remapper;
use std::borrow::Cow;

const HEADER: &str = "// Generated from src/injected/methods.rs by the browser crate's tests.";

impl Type for RemoteElement {
    fn definition(_: &mut Types) -> DataType {
        define("Element").into()
    }
}

impl Type for RemoteShadowRoot {
    fn definition(_: &mut Types) -> DataType {
        define("ShadowRoot").into()
    }
}

/// Serde's representation, with every number as `number`: no integer reaches 2^53, and no float is NaN.
struct WireFormat;

fn create_number_remapper() -> Remapper {
    [Primitive::u64, Primitive::usize, Primitive::f64]
        .into_iter()
        .fold(Remapper::new(), |remapper, number| {
            remapper.rule(number.into(), Primitive::u32.into())
        })
}

impl Format for WireFormat {
    fn map_types(&self, types: &Types) -> Result<Cow<'_, Types>, FormatError> {
        let types = specta_serde::Format.map_types(types)?.into_owned();
        Ok(Cow::Owned(create_number_remapper().remap_types(types)))
    }

    fn map_type(
        &self,
        types: &Types,
        data_type: &DataType,
    ) -> Result<Cow<'_, DataType>, FormatError> {
        let data_type = specta_serde::Format
            .map_type(types, data_type)?
            .into_owned();
        Ok(Cow::Owned(create_number_remapper().remap_dt(data_type)))
    }
}

fn render_type(types: &Types, data_type: &DataType) -> String {
    let data_type = create_number_remapper().remap_dt(data_type.clone());
    primitives::reference(&Typescript::default(), types, &data_type).unwrap()
}

/// Renders a property, whose parameters TypeScript checks more strictly than a method's. `result_template` wraps the result type at `{}`.
fn render_method(types: &Types, method: &MethodSignature, result_template: &str) -> String {
    let parameters: Vec<_> = method
        .parameters
        .iter()
        .map(|(name, data_type)| {
            format!(
                "{}: {}",
                name.to_lower_camel_case(),
                render_type(types, data_type)
            )
        })
        .collect();
    let result = match render_type(types, &method.result).as_str() {
        "null" => "void".to_owned(),
        result => result_template.replace("{}", result),
    };
    let doc = match method.doc_lines.concat() {
        text if text.is_empty() => text,
        text => format!("\t/**{text} */\n"),
    };
    format!(
        "{doc}\t{}: ({}) => {result};\n",
        method.name,
        parameters.join(", ")
    )
}

fn generate_bindings() -> String {
    let mut types = Types::default().register::<ActionabilityError>();
    let interfaces = [
        (
            "DriverMethods",
            "Awaitable<{}>",
            methods::describe_driver_methods(&mut types),
        ),
        (
            "NodeMethods",
            "{}",
            methods::describe_node_methods(&mut types),
        ),
        (
            "TakeoverMethods",
            "{}",
            methods::describe_takeover_methods(&mut types),
        ),
    ];
    let mut sections = vec![
        Typescript::default()
            .header(HEADER)
            .export(&types, WireFormat)
            .unwrap(),
        format!("export const BROWSER_SCHEMES = {BROWSER_SCHEMES:?};"),
        format!("export const DRIVER_POINTER_TWIST = {DRIVER_POINTER_TWIST};"),
        format!("export const MARKER_START = {MARKER_START:?};"),
        format!("export const MARKER_SEPARATOR = {MARKER_SEPARATOR:?};"),
        format!("export const MARKER_END = {MARKER_END:?};"),
        format!("export const REGIONS_BINDING_NAME = {REGIONS_BINDING_NAME:?};"),
        format!("export const RETRY_UNTIL_DEADLINE = {RETRY_UNTIL_DEADLINE_MS};\n"),
        "type Awaitable<T> = T | Promise<T>;\n".to_owned(),
    ];
    let types = WireFormat.map_types(&types).unwrap();
    for (name, result_template, methods) in interfaces {
        let members: String = methods
            .iter()
            .map(|method| render_method(&types, method, result_template))
            .collect();
        sections.push(format!("export interface {name} {{\n{members}}}\n"));
    }
    sections.join("\n")
}

#[test]
fn the_committed_bindings_are_current() {
    let path = std::path::Path::new(&std::env::var("CARGO_MANIFEST_DIR").unwrap())
        .join("page/bindings.ts");
    let committed = std::fs::read_to_string(&path)
        .unwrap_or_default()
        .replace("\r\n", "\n");
    let expected = generate_bindings();
    if committed != expected {
        std::fs::write(path, expected).unwrap();
        panic!("page/bindings.ts was out of date and has been rewritten: commit it");
    }
}
