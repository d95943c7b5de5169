//! The one declaration of every method of the injected scripts. Each trait is generated into `page/bindings.ts` as an interface that the TypeScript must satisfy.

use super::{
    call::{DriverCall, NodeCall, RemoteElement, RemoteShadowRoot, TakeoverCall, ToCallArgument},
    types::*,
};
use crate::{
    geometry::{FrameTransform, Point},
    target::Document,
};
use holdpoint_model::{ElementSnapshot, Field, InputContext, Picker, ReadKind, Rect, Target};

/// Declares the trait `$script` for `Document`. Each of its methods returns a `$call`, which sends nothing until it is used.
macro_rules! declare_methods {
    (
        $(#[$attribute:meta])*
        trait $script:ident: $call:ident, described by $describe:ident;
        $(
            $(#[doc = $doc:literal])*
            $wire_name:literal fn $name:ident($($parameter:ident: $type:ty),*) -> $result:ty;
        )*
    ) => {
        $(#[$attribute])*
        pub(crate) trait $script {
            $(
                $(#[doc = $doc])*
                fn $name(&self, $($parameter: $type),*) -> $call<'_, $result>;
            )*
        }

        impl $script for Document {
            $(
                fn $name(&self, $($parameter: $type),*) -> $call<'_, $result> {
                    $call::new(self, $wire_name, vec![$($parameter.to_call_argument()),*])
                }
            )*
        }

        #[cfg(test)]
        pub(super) fn $describe(types: &mut specta::Types) -> Vec<MethodSignature> {
            vec![$(MethodSignature {
                name: $wire_name,
                doc_lines: &[$($doc),*],
                parameters: vec![$((stringify!($parameter), <$type as specta::Type>::definition(types))),*],
                result: <$result as specta::Type>::definition(types),
            }),*]
        }
    };
}

#[cfg(test)]
pub(super) struct MethodSignature {
    pub name: &'static str,
    pub doc_lines: &'static [&'static str],
    pub parameters: Vec<(&'static str, specta::datatype::DataType)>,
    pub result: specta::datatype::DataType,
}

declare_methods! {
    /// The methods of `page/driver.entry.ts` that return JSON.
    trait InjectedScript: DriverCall, described by describe_driver_methods;

    // Targets.
    /// Finds the element for `intent`, checks that it is usable, and retains it.
    "resolveTarget" fn resolve_target(intent: &InputIntent) -> TargetResolution;
    /// Retains an element for a script, which needs it neither enabled nor uncovered.
    "retainElement" fn retain_element(target: &Target) -> HandleId;
    "readInputContext" fn read_input_context(handle: HandleId) -> InputContext;
    "countMatches" fn count_matches(target: &Target) -> u32;
    /// Draws the field's text as dots.
    "maskField" fn mask_field(handle: HandleId) -> ();

    // Pointer input.
    /// Returns the point to press.
    "armPointerGuard" fn arm_pointer_guard(handle: HandleId, guard: PointerGuard) -> Point;
    /// Returns false if the click activated nothing, so that a retry is safe.
    "finishPointerInput" fn finish_pointer_input(handle: HandleId) -> bool;
    /// Returns a point beside the element, if only its label has changed since the pointer arrived.
    "recordHoverLabel" fn record_hover_label(handle: HandleId) -> Option<Point>;
    /// Fails unless the observed label comes back after the pointer has left.
    "confirmHoverLabel" fn confirm_hover_label(handle: HandleId) -> ();
    /// Returns whether the press that starts a drag reached its element.
    "finishDragPress" fn finish_drag_press() -> bool;
    "disarmGuard" fn disarm_guard() -> ();

    // Keyboard input.
    "armKeyGuard" fn arm_key_guard(handle: HandleId) -> ();
    /// Returns whether the keys reached the element.
    "finishKeyInput" fn finish_key_input(handle: HandleId) -> bool;
    /// Blocks all keys in this frame until the guard is disarmed.
    "blockKeys" fn block_keys() -> ();
    "hasFocus" fn has_focus(handle: HandleId) -> bool;
    /// Focuses the field and arms the guard, or assigns `value` to a field that takes no keys.
    "prepareFill" fn prepare_fill(handle: HandleId, value: &str) -> FillPreparation;
    /// Compares the field with `value`, and optionally again after a blur.
    "readBackField" fn read_back_field(handle: HandleId, value: &str, check_blur: bool) -> FieldReadBack;
    /// Returns whether a field was blurred.
    "blurEditedField" fn blur_edited_field(needs_suggestions: bool) -> bool;
    "reportBlurredField" fn report_blurred_field(refocus: bool) -> Option<FieldReport>;

    // Widgets.
    "selectNativeOptions" fn select_native_options(handle: HandleId, values: &[String]) -> ();
    "getListState" fn get_list_state(handle: HandleId) -> ListState;
    /// Returns nothing if the option is already selected in a multi-select, where a click would deselect it.
    "resolveOption" fn resolve_option(handle: HandleId, value: &str, timeout_ms: u64) -> Option<HandleId>;
    "waitForCheckedState" fn wait_for_checked_state(handle: HandleId, expected: bool, timeout_ms: u64) -> bool;
    "waitForDismissal" fn wait_for_dismissal(handle: HandleId, timeout_ms: u64) -> bool;
    "checkFileCount" fn check_file_count(handle: HandleId, file_count: usize) -> ();
    /// `DOM.setFileInputFiles` ignores an empty list.
    "clearFileInput" fn clear_file_input(handle: HandleId) -> ();

    // Child frames and shadow roots.
    "registerFrameOwner" fn register_frame_owner(frame_id: &str, owner: RemoteElement) -> ();
    "registerShadowRoot" fn register_shadow_root(root: RemoteShadowRoot) -> ();
    /// Returns those of `frame_ids` whose owner elements are registered and visible.
    "filterVisibleFrames" fn filter_visible_frames(frame_ids: &[&str]) -> Vec<String>;
    /// Returns the registered child frames that a screenshot of the viewport does not show.
    "listOffscreenFrames" fn list_offscreen_frames() -> Vec<String>;
    "getFrameTransform" fn get_frame_transform(frame_id: &str) -> FrameTransform;
    /// Maps `point` from the child frame to this one, scrolls it into view, and fails if it is covered.
    "mapFramePoint" fn map_frame_point(frame_id: &str, point: Point) -> Point;
    "readFrameContext" fn read_frame_context(frame_id: &str) -> FrameContext;
    /// Returns the lines of the document if they contain an amount.
    "readPricedLines" fn read_priced_lines() -> Vec<String>;
    /// Returns the lines of the document that have a digit, each with the line before it.
    "readFigureLines" fn read_figure_lines() -> Vec<String>;

    // Observation.
    "buildOutline" fn build_outline(options: &OutlineOptions, within: Option<&Target>) -> Outline;
    "hasChangedSinceOutline" fn has_changed_since_outline() -> bool;
    "listVisibleElements" fn list_visible_elements() -> Vec<ElementSnapshot>;
    /// Returns the lines of the document outside its tables, lists, links and buttons.
    "readStatements" fn read_statements() -> Vec<String>;
    "clearRefs" fn clear_refs() -> ();
    "listIndicators" fn list_indicators(targets: &[&Target]) -> Vec<PageIndicator>;
    /// Returns, for each of at most two visible matches, whether it is in the requested state.
    "evaluateProbe" fn evaluate_probe(probe: &Probe) -> Vec<bool>;
    /// Returns the probe's result as soon as it differs from `previous`.
    "waitForProbeChange" fn wait_for_probe_change(probe: &Probe, previous: &[bool], timeout_ms: u64) -> Vec<bool>;

    // Capture.
    "readElement" fn read_element(target: &Target, kind: ReadKind) -> ElementContent;
    /// Returns the non-empty fields, with their raw values.
    "readFields" fn read_fields() -> Vec<Field>;
    "listStorageNames" fn list_storage_names() -> Vec<String>;
    "getElementBounds" fn get_element_bounds(target: &Target, scroll_into_view: bool) -> Rect;
    "getDocumentBounds" fn get_document_bounds() -> Rect;
    "getScrollOffset" fn get_scroll_offset() -> Point;
    "getRegions" fn get_regions(options: RegionOptions) -> RegionReport;
    /// Makes the document push its regions when they change, since it receives no command during a held navigation.
    "startRegionReports" fn start_region_reports(all_text: bool, is_navigating: bool) -> ();

    // Scrolling.
    "scrollElementBy" fn scroll_element_by(handle: HandleId, x: f64, y: f64) -> ();
    /// Scrolls the document and its lists by one screen.
    "scrollForward" fn scroll_forward() -> ScrollResult;
    /// Returns whether the document's text changed, as that of a virtual list does.
    "scrollToTop" fn scroll_to_top() -> bool;
    /// Returns whether a list grew or `text` appeared.
    "waitForMoreContent" fn wait_for_more_content(timeout_ms: u64, text: &str) -> bool;
    /// Scrolls `text` into view and returns its line.
    "revealText" fn reveal_text(text: &str) -> Option<String>;

    // Waits.
    "waitForTask" fn wait_for_task() -> ();
    "waitForRender" fn wait_for_render() -> ();
    "waitForAnimationFrame" fn wait_for_animation_frame() -> ();
    "waitForPaint" fn wait_for_paint() -> ();
    "waitForDomChange" fn wait_for_dom_change() -> ();
    /// Returns false if the DOM was still changing at the timeout.
    "waitForDomIdle" fn wait_for_dom_idle(idle_ms: u64, timeout_ms: u64) -> bool;
}

declare_methods! {
    /// The methods of `page/driver.entry.ts` that return DOM nodes.
    trait InjectedNodes: NodeCall, described by describe_node_methods;

    "getElement" fn get_element(handle: HandleId) -> RemoteElement;
    /// Returns the elements that may host a closed shadow root.
    "listEmptyHosts" fn list_empty_hosts() -> Vec<RemoteElement>;
}

declare_methods! {
    /// The methods of `page/takeover.entry.ts`.
    trait TakeoverScript: TakeoverCall, described by describe_takeover_methods;

    "getOpenPicker" fn get_open_picker() -> Option<Picker>;
    /// Called in every frame once one has a picker open, so that only that frame takes the answer.
    "retainOpenPicker" fn retain_open_picker() -> ();
    "selectPickerOption" fn select_picker_option(index: u32) -> ();
    "setPickerValue" fn set_picker_value(value: &str) -> ();
    "readSelectedText" fn read_selected_text() -> Option<String>;
}
