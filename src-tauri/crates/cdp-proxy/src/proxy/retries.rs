//! Reports a failed input to a client that retries it by itself.
//!
//! Playwright takes a protocol error of an input for a transient one, and starts the action again
//! with the same scripts. It stops only when a script throws. Other clients repeat a failed click from JavaScript.

use crate::Command;
use std::{
    collections::VecDeque,
    hash::{DefaultHasher, Hasher},
};

/// More than a client runs for one action.
const MAX_SCRIPT_COUNT: usize = 64;
const MAX_CLICK_SCRIPT_BYTES: usize = 256;

#[derive(Default)]
pub(super) struct RecentScripts {
    since_input: VecDeque<u64>,
    before_input: VecDeque<u64>,
}

impl RecentScripts {
    /// Records `command`, and returns whether it also led up to the latest input.
    pub fn record_script(&mut self, command: &Command) -> bool {
        let mut hasher = DefaultHasher::new();
        hasher.write(command.params().get().as_bytes());
        let hash = hasher.finish();
        if self.since_input.len() == MAX_SCRIPT_COUNT {
            self.since_input.pop_front();
        }
        self.since_input.push_back(hash);
        self.before_input.contains(&hash)
    }

    pub fn begin_input(&mut self) {
        if !self.since_input.is_empty() {
            self.before_input = std::mem::take(&mut self.since_input);
        }
    }
}

/// Whether the function `declaration` does nothing but click its receiver or its argument.
pub(super) fn is_click_function(declaration: &str) -> bool {
    // Puppeteer appends a comment with the caller's location.
    let source = declaration.split("//#").next().unwrap_or_default();
    if source.len() > MAX_CLICK_SCRIPT_BYTES {
        return false;
    }
    let is_identifier_char = |c: char| c.is_alphanumeric() || matches!(c, '_' | '$');
    let identifiers: Vec<_> = source
        .split(|c| !is_identifier_char(c))
        .filter(|word| !matches!(*word, "" | "async" | "function" | "return"))
        .collect();
    match identifiers[..] {
        ["this", "click"] => true,
        [parameter, receiver, "click"] => parameter == receiver,
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_click_function_has_no_other_effect_or_target() {
        for (declaration, expected) in [
            ("function() { this.click(); }", true),
            ("async function () {\n  return this .click()\n}", true),
            (
                "(button) => button.click()\n//# sourceURL=pptr:evaluate",
                true,
            ),
            ("() => cancel.click()", false),
            ("function() { log(); this.click(); }", false),
            ("function() { return this.value === 'this.click()' }", false),
        ] {
            assert_eq!(is_click_function(declaration), expected, "{declaration}");
        }
    }
}
