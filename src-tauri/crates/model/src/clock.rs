//! The wall clock. The broker never reads it, and takes the time as a parameter.

use crate::Millis;
use std::time::UNIX_EPOCH;

pub fn now() -> Millis {
    UNIX_EPOCH
        .elapsed()
        .map_or(0, |elapsed| elapsed.as_millis() as Millis)
}
