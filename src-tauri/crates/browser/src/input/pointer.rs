//! Clicks, hovers and drags.

use super::{
    dispatcher::InputDispatcher, events::InputEvent, keys::ModifierKeys,
    resolved_target::ElementHandle,
};
use crate::{
    error::{BrowserError, Result},
    geometry::Point,
    injected::{
        DRIVER_POINTER_TWIST, InjectedScript, retry_until, reveal_point, types::PointerGuard,
    },
    target::{Document, Page},
};
use chromiumoxide_cdp::cdp::browser_protocol::input::{
    CancelDraggingParams, DispatchDragEventParams, DispatchDragEventType as DragEventType,
    DispatchMouseEventParams, DispatchMouseEventType as MouseEventType, MouseButton,
    SetInterceptDragsParams,
};
use std::time::Duration;
use tokio::time::Instant;

/// A click that the guard blocked reached nothing, so it is retried once the page has been painted.
const MAX_CLICK_ATTEMPTS: usize = 8;
/// How long an element that was just resolved may be covered or missing.
const OBSTRUCTION_TIMEOUT: Duration = Duration::from_millis(600);
const DRAG_STEP_COUNT: u32 = 6;
/// In CSS pixels. A sortable list swaps two items only once the pointer has crossed the middle of the second.
const DRAG_OVERSHOOT: f64 = 3.0;

pub(super) struct Click {
    pub button: MouseButton,
    pub count: i64,
    pub modifiers: ModifierKeys,
}

impl Click {
    pub const SINGLE: Self = Self {
        button: MouseButton::Left,
        count: 1,
        modifiers: ModifierKeys::empty(),
    };

    fn create_events(&self, point: Point) -> Vec<InputEvent> {
        let mut commands = vec![create_mouse_command(
            MouseEventType::MouseMoved,
            point,
            MouseButton::None,
            0,
        )];
        for click_count in 1..=self.count {
            for event_type in [MouseEventType::MousePressed, MouseEventType::MouseReleased] {
                commands.push(create_mouse_command(
                    event_type,
                    point,
                    self.button.clone(),
                    click_count,
                ));
            }
        }
        let modifiers = Some(self.modifiers.bits());
        commands
            .into_iter()
            .map(|command| {
                InputEvent::Mouse(DispatchMouseEventParams {
                    modifiers,
                    ..command
                })
            })
            .collect()
    }
}

fn create_mouse_command(
    event_type: MouseEventType,
    point: Point,
    button: MouseButton,
    click_count: i64,
) -> DispatchMouseEventParams {
    let pressed_buttons = match button {
        _ if event_type == MouseEventType::MouseReleased => 0,
        MouseButton::Left => 1,
        MouseButton::Right => 2,
        MouseButton::Middle => 4,
        _ => 0,
    };
    DispatchMouseEventParams {
        button: Some(button),
        buttons: Some(pressed_buttons),
        click_count: Some(click_count),
        force: Some(if pressed_buttons == 0 { 0.0 } else { 0.5 }),
        twist: Some(DRIVER_POINTER_TWIST),
        ..DispatchMouseEventParams::new(event_type, point.x, point.y)
    }
}

fn create_move_event(point: Point, pressed_button: MouseButton) -> InputEvent {
    InputEvent::Mouse(create_mouse_command(
        MouseEventType::MouseMoved,
        point,
        pressed_button,
        0,
    ))
}

fn create_left_button_event(event_type: MouseEventType, point: Point) -> InputEvent {
    InputEvent::Mouse(create_mouse_command(
        event_type,
        point,
        MouseButton::Left,
        1,
    ))
}

/// `None` unless the page has started an HTML drag.
fn create_drag_event(
    page: &Page,
    event_type: DragEventType,
    Point { x, y }: Point,
) -> Option<InputEvent> {
    let data = page.read_state().last_input().drag_data()?.clone();
    Some(InputEvent::Drag(DispatchDragEventParams {
        r#type: event_type,
        x,
        y,
        data,
        modifiers: None,
    }))
}

/// Arms `guard`, and returns a point of the tab's viewport at which the pointer hits `element`.
async fn prepare_pointer(element: &ElementHandle, guard: PointerGuard) -> Result<Point> {
    let document = &element.document;
    let attempt = || async {
        match document.arm_pointer_guard(element.id, guard).await {
            // The handle does not outlive its document, so this error ends the retries.
            Err(error) if error.is_interruption() => Ok(Err(error)),
            point => reveal_point(document, point?).await.map(Ok),
        }
    };
    retry_until(
        document.page(),
        Instant::now() + OBSTRUCTION_TIMEOUT,
        attempt,
    )
    .await?
}

pub(super) async fn click_element(
    dispatcher: &mut InputDispatcher<'_>,
    element: &ElementHandle,
    click: Click,
) -> Result<()> {
    for _ in 0..MAX_CLICK_ATTEMPTS {
        let point = prepare_pointer(element, PointerGuard::Click).await?;
        let previous_delivery = dispatcher.mark_dispatched();
        dispatcher
            .send_events(element, click.create_events(point))
            .await?;
        if element.document.finish_pointer_input(element.id).await? {
            return Ok(());
        }
        tracing::debug!(tab = %dispatcher.page().id(), "the guard blocked a click");
        dispatcher.restore_delivery(previous_delivery);
        check_hover_label(dispatcher, element).await?;
        // Chromium routes input between frames by what it last painted.
        Document::from_main_frame(dispatcher.page())?
            .wait_for_paint()
            .await?;
    }
    Err(BrowserError::ClicksBlocked)
}

/// If the pointer's arrival changed the label of `element`, lets the next click accept that label,
/// provided that the observed one comes back when the pointer leaves.
async fn check_hover_label(
    dispatcher: &mut InputDispatcher<'_>,
    element: &ElementHandle,
) -> Result<()> {
    let document = &element.document;
    let Some(exit_point) = document.record_hover_label(element.id).await? else {
        return Ok(());
    };
    let exit_event =
        create_move_event(reveal_point(document, exit_point).await?, MouseButton::None);
    dispatcher.send_events(element, vec![exit_event]).await?;
    document.confirm_hover_label(element.id).await
}

pub(super) async fn hover_element(
    dispatcher: &mut InputDispatcher<'_>,
    element: &ElementHandle,
) -> Result<()> {
    let point = prepare_pointer(element, PointerGuard::None).await?;
    dispatcher.mark_dispatched();
    dispatcher
        .send_events(element, vec![create_move_event(point, MouseButton::None)])
        .await
}

pub(super) async fn drag_element(
    dispatcher: &mut InputDispatcher<'_>,
    source: &ElementHandle,
    destination: &ElementHandle,
) -> Result<()> {
    let page = dispatcher.page();
    let start = prepare_pointer(source, PointerGuard::Press).await?;
    page.update_state(|state| state.last_input_mut().set_drag_data(None));
    // The system's own drag loop would wait for a real mouse.
    page.session()
        .send_no_wait(SetInterceptDragsParams::new(true));
    let press_events = vec![
        create_move_event(start, MouseButton::None),
        create_left_button_event(MouseEventType::MousePressed, start),
    ];
    dispatcher.send_events(source, press_events).await?;
    let move_result = move_to_destination(dispatcher, source, destination, start).await;
    let release_point = match move_result {
        Ok(end) => end,
        Err(_) => {
            page.session().send_no_wait(CancelDraggingParams::default());
            start
        }
    };
    let release_event = create_left_button_event(MouseEventType::MouseReleased, release_point);
    let release_result = dispatcher.send_events(source, vec![release_event]).await;
    page.session()
        .send_no_wait(SetInterceptDragsParams::new(false));
    move_result.and(release_result)
}

/// Returns evenly spaced points from `start` to just beyond `end`, and then `end`.
fn create_drag_path(start: Point, end: Point) -> impl Iterator<Item = Point> {
    let extend = |distance: f64| distance + distance.clamp(-DRAG_OVERSHOOT, DRAG_OVERSHOOT);
    let (x_distance, y_distance) = (extend(end.x - start.x), extend(end.y - start.y));
    (1..=DRAG_STEP_COUNT)
        .map(move |step| {
            let fraction = f64::from(step) / f64::from(DRAG_STEP_COUNT);
            Point {
                x: start.x + x_distance * fraction,
                y: start.y + y_distance * fraction,
            }
        })
        .chain([end])
}

/// Moves the pressed pointer from `start` to `destination`, drops an HTML drag there, and returns the end point.
async fn move_to_destination(
    dispatcher: &mut InputDispatcher<'_>,
    source: &ElementHandle,
    destination: &ElementHandle,
    start: Point,
) -> Result<Point> {
    if !source.document.finish_drag_press().await? {
        return Err(BrowserError::DragBlocked);
    }
    dispatcher.mark_dispatched();
    let page = dispatcher.page();
    // Found now, before the dragged element can cover it.
    let end = prepare_pointer(destination, PointerGuard::None).await?;
    let mut drag_event_type = DragEventType::DragEnter;
    for point in create_drag_path(start, end) {
        let event = match create_drag_event(page, drag_event_type.clone(), point) {
            Some(event) => {
                drag_event_type = DragEventType::DragOver;
                event
            }
            None => create_move_event(point, MouseButton::Left),
        };
        dispatcher.send_events(source, vec![event]).await?;
        source.document.wait_for_animation_frame().await?;
    }
    let drop_events = [DragEventType::DragOver, DragEventType::Drop]
        .into_iter()
        .filter_map(|event_type| create_drag_event(page, event_type, end))
        .collect();
    dispatcher.send_events(source, drop_events).await?;
    Ok(end)
}
