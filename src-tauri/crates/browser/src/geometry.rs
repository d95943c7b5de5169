//! Points and the transforms between the viewports of nested frames, in CSS pixels.

use holdpoint_model::Rect;
use serde::{Deserialize, Serialize};
use specta::Type;

/// The size of a headless tab's viewport, until a step resizes it.
pub(crate) const VIEWPORT_WIDTH: u32 = 1280;
pub(crate) const VIEWPORT_HEIGHT: u32 = 800;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Type)]
pub(crate) struct Point {
    pub x: f64,
    pub y: f64,
}

impl Point {
    pub fn from_center(rect: Rect) -> Self {
        Self {
            x: rect.x + rect.width / 2.0,
            y: rect.y + rect.height / 2.0,
        }
    }
}

/// The origin and scale of a frame's viewport in an outer viewport.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Type)]
pub(crate) struct FrameTransform {
    x: f64,
    y: f64,
    scale: f64,
}

impl FrameTransform {
    pub const IDENTITY: Self = Self {
        x: 0.0,
        y: 0.0,
        scale: 1.0,
    };

    /// Returns the transform that applies `self` and then `outer`.
    pub fn compose_with(self, outer: Self) -> Self {
        Self {
            x: outer.x + self.x * outer.scale,
            y: outer.y + self.y * outer.scale,
            scale: self.scale * outer.scale,
        }
    }

    pub fn map_rect_to_outer(self, rect: Rect) -> Rect {
        Rect {
            x: self.x + rect.x * self.scale,
            y: self.y + rect.y * self.scale,
            width: rect.width * self.scale,
            height: rect.height * self.scale,
        }
    }

    pub fn map_point_to_inner(self, point: Point) -> Point {
        Point {
            x: (point.x - self.x) / self.scale,
            y: (point.y - self.y) / self.scale,
        }
    }
}

pub(crate) fn translate_rect(rect: Rect, offset: Point) -> Rect {
    Rect {
        x: rect.x + offset.x,
        y: rect.y + offset.y,
        ..rect
    }
}

pub(crate) fn intersect_rects(first: Rect, second: Rect) -> Option<Rect> {
    let x = first.x.max(second.x);
    let y = first.y.max(second.y);
    let width = (first.x + first.width).min(second.x + second.width) - x;
    let height = (first.y + first.height).min(second.y + second.height) - y;
    (width > 0.0 && height > 0.0).then_some(Rect {
        x,
        y,
        width,
        height,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const INNER: FrameTransform = FrameTransform {
        x: 10.0,
        y: 20.0,
        scale: 0.5,
    };
    const OUTER: FrameTransform = FrameTransform {
        x: 100.0,
        y: 200.0,
        scale: 2.0,
    };
    const RECT: Rect = Rect {
        x: 4.0,
        y: 8.0,
        width: 16.0,
        height: 32.0,
    };

    #[test]
    fn a_composed_transform_equals_both_transforms_in_order() {
        assert_eq!(
            INNER.compose_with(OUTER).map_rect_to_outer(RECT),
            OUTER.map_rect_to_outer(INNER.map_rect_to_outer(RECT))
        );
    }

    #[test]
    fn mapping_to_the_inner_viewport_inverts_the_transform() {
        let outer_center = Point::from_center(INNER.map_rect_to_outer(RECT));
        assert_eq!(
            INNER.map_point_to_inner(outer_center),
            Point::from_center(RECT)
        );
    }
}
