//! Keys and chords by their names in the DOM, on a US layout.

use super::events::InputEvent;
use crate::{
    error::{BrowserError, Result},
    process::IS_MAC,
};
use chromiumoxide_cdp::cdp::browser_protocol::input::{
    DispatchKeyEventParams, DispatchKeyEventType, InsertTextParams,
};

bitflags::bitflags! {
    /// The values are those of CDP's `modifiers` parameter.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub(super) struct ModifierKeys: i64 {
        const ALT = 1;
        const CONTROL = 2;
        const META = 4;
        const SHIFT = 8;
    }
}

const PRIMARY_MODIFIER: ModifierKeys = if IS_MAC {
    ModifierKeys::META
} else {
    ModifierKeys::CONTROL
};

/// In the order in which a chord presses them.
const MODIFIER_NAMES: [(&str, ModifierKeys); 4] = [
    ("Control", ModifierKeys::CONTROL),
    ("Alt", ModifierKeys::ALT),
    ("Shift", ModifierKeys::SHIFT),
    ("Meta", ModifierKeys::META),
];

/// Each key's name and its Windows key code, which pages read as `keyCode`.
const NAMED_KEYS: [(&str, u32); 20] = [
    ("Backspace", 8),
    ("Tab", 9),
    ("Enter", 13),
    ("Shift", 16),
    ("Control", 17),
    ("Alt", 18),
    ("CapsLock", 20),
    ("Escape", 27),
    ("PageUp", 33),
    ("PageDown", 34),
    ("End", 35),
    ("Home", 36),
    ("ArrowLeft", 37),
    ("ArrowUp", 38),
    ("ArrowRight", 39),
    ("ArrowDown", 40),
    ("Insert", 45),
    ("Delete", 46),
    ("Meta", 91),
    ("ContextMenu", 93),
];

/// Each key's characters (plain, then shifted), its `code` and its Windows key code.
const PUNCTUATION_KEYS: [(&str, &str, u32); 12] = [
    (" ", "Space", 32),
    (";:", "Semicolon", 186),
    ("=+", "Equal", 187),
    (",<", "Comma", 188),
    ("-_", "Minus", 189),
    (".>", "Period", 190),
    ("/?", "Slash", 191),
    ("`~", "Backquote", 192),
    ("[{", "BracketLeft", 219),
    ("\\|", "Backslash", 220),
    ("]}", "BracketRight", 221),
    ("'\"", "Quote", 222),
];

/// The key code of an on-screen keyboard's keys, which stands for no character.
const COMPOSITION_KEY_CODE: i64 = 229;

impl ModifierKeys {
    pub fn parse(names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self> {
        let mut modifiers = Self::empty();
        for name in names {
            modifiers |= match name.as_ref().to_lowercase().as_str() {
                "alt" | "option" => Self::ALT,
                "control" | "ctrl" => Self::CONTROL,
                "meta" | "cmd" | "command" => Self::META,
                "shift" => Self::SHIFT,
                "controlormeta" | "mod" => PRIMARY_MODIFIER,
                _ => {
                    return Err(BrowserError::UnknownKey {
                        name: name.as_ref().to_owned(),
                    });
                }
            };
        }
        Ok(modifiers)
    }
}

impl From<holdpoint_model::Modifiers> for ModifierKeys {
    fn from(pressed: holdpoint_model::Modifiers) -> Self {
        let mut modifiers = Self::empty();
        modifiers.set(Self::ALT, pressed.alt);
        modifiers.set(Self::CONTROL, pressed.control);
        modifiers.set(Self::META, pressed.meta);
        modifiers.set(Self::SHIFT, pressed.shift);
        modifiers
    }
}

/// On macOS the menu bar turns Cmd chords into editing commands, and input sent over CDP bypasses it.
pub(super) fn find_mac_editing_command(key: &str, modifiers: ModifierKeys) -> Option<&'static str> {
    if modifiers - ModifierKeys::SHIFT != ModifierKeys::META {
        return None;
    }
    let has_shift = modifiers.contains(ModifierKeys::SHIFT);
    Some(match key.to_lowercase().as_str() {
        "a" => "selectAll",
        "c" => "copy",
        "x" => "cut",
        "v" => "paste",
        "z" if has_shift => "redo",
        "z" => "undo",
        "arrowleft" if !has_shift => "moveToBeginningOfLine",
        "arrowright" if !has_shift => "moveToEndOfLine",
        _ => return None,
    })
}

/// Returns the text that `key` types when no shortcut modifier is pressed.
pub(super) fn get_key_text(key: &str) -> Option<&str> {
    match key {
        "Enter" => Some("\r"),
        _ => (key.chars().count() == 1).then_some(key),
    }
}

/// Inserts `text` and releases a key, because many pages read a field on `keyup`.
pub(super) fn create_insertion_events(text: &str) -> Vec<InputEvent> {
    let key_up = DispatchKeyEventParams {
        key: Some("Unidentified".into()),
        windows_virtual_key_code: Some(COMPOSITION_KEY_CODE),
        ..DispatchKeyEventParams::new(DispatchKeyEventType::KeyUp)
    };
    vec![
        InputEvent::Text(InsertTextParams::new(text)),
        InputEvent::Key(key_up),
    ]
}

/// Types one `character` of a value. A line break or a tab is inserted, so that it neither submits the form nor leaves the field.
pub(super) fn create_character_events(character: char) -> Vec<InputEvent> {
    if character.is_control() || character.len_utf16() > 1 {
        return vec![InputEvent::Text(InsertTextParams::new(character))];
    }
    Chord::from_character(character).create_events()
}

/// A key with its modifiers.
#[derive(Debug, PartialEq)]
pub(super) struct Chord {
    modifiers: ModifierKeys,
    key: String,
    code: String,
    key_code: u32,
}

impl Chord {
    pub fn new(key: &str, code: &str, key_code: u32, modifiers: ModifierKeys) -> Self {
        Self {
            modifiers,
            key: key.to_owned(),
            code: code.to_owned(),
            key_code,
        }
    }

    /// Parses `Enter`, `a` or `Control+Shift+ArrowLeft`. `ControlOrMeta` is Cmd on macOS and Ctrl elsewhere.
    pub fn parse(text: &str) -> Result<Self> {
        // The last character is part of the key, even if it is a plus sign.
        let key_index = text[..text.floor_char_boundary(text.len().saturating_sub(1))]
            .rfind('+')
            .map_or(0, |index| index + 1);
        let (modifier_names, name) = text.split_at(key_index);
        let mut chord = Self::from_key_name(name).ok_or_else(|| BrowserError::UnknownKey {
            name: name.to_owned(),
        })?;
        chord.modifiers = ModifierKeys::parse(modifier_names.split_terminator('+'))?;
        if chord.modifiers.contains(ModifierKeys::SHIFT) && chord.key.len() == 1 {
            chord.key.make_ascii_uppercase();
        }
        Ok(chord)
    }

    fn from_key_name(name: &str) -> Option<Self> {
        let lowercase_name = name.to_lowercase();
        let name = match lowercase_name.as_str() {
            "return" | "numpadenter" | "\n" | "\r" => "Enter",
            "esc" => "Escape",
            "del" => "Delete",
            "space" | "spacebar" => " ",
            "up" | "down" | "left" | "right" => &format!("arrow{lowercase_name}"),
            _ => lowercase_name
                .strip_prefix("key")
                .or(lowercase_name.strip_prefix("digit"))
                .filter(|suffix| suffix.len() == 1)
                .unwrap_or(name),
        };
        if let Ok(character) = name.parse::<char>() {
            return Some(Self::from_character(character));
        }
        if let Some(Ok(number @ 1..=12)) = lowercase_name.strip_prefix('f').map(str::parse::<u32>) {
            let key = format!("F{number}");
            return Some(Self::new(&key, &key, 111 + number, ModifierKeys::empty()));
        }
        let &(key, key_code) = NAMED_KEYS
            .iter()
            .find(|(key, _)| key.eq_ignore_ascii_case(name))?;
        let is_modifier = MODIFIER_NAMES.iter().any(|(name, _)| *name == key);
        let code = if is_modifier {
            &format!("{key}Left")
        } else {
            key
        };
        Some(Self::new(key, code, key_code, ModifierKeys::empty()))
    }

    fn from_character(character: char) -> Self {
        let uppercase = character.to_ascii_uppercase();
        let digit = character
            .to_digit(10)
            .or(")!@#$%^&*(".find(character).map(|index| index as u32));
        let punctuation = PUNCTUATION_KEYS
            .iter()
            .find(|(characters, ..)| characters.contains(character));
        let (code, key_code) = match (digit, punctuation) {
            _ if character.is_ascii_alphabetic() => (format!("Key{uppercase}"), uppercase as u32),
            (Some(digit), _) => (format!("Digit{digit}"), 48 + digit),
            (_, Some(&(_, code, key_code))) => (code.to_owned(), key_code),
            _ => (String::new(), 0),
        };
        Self {
            modifiers: ModifierKeys::empty(),
            key: character.into(),
            code,
            key_code,
        }
    }

    pub fn key(&self) -> &str {
        &self.key
    }

    /// Presses the modifiers and the key, and releases them in reverse order.
    pub fn create_events(&self) -> Vec<InputEvent> {
        let modifier_keys: Vec<_> = MODIFIER_NAMES
            .iter()
            .filter(|(_, modifier)| self.modifiers.contains(*modifier))
            .filter_map(|(name, _)| Self::from_key_name(name))
            .map(|key| Self {
                modifiers: self.modifiers,
                ..key
            })
            .collect();
        let keys = modifier_keys.iter().chain([self]);
        let presses = keys.clone().map(|key| {
            let command = if IS_MAC {
                find_mac_editing_command(&key.key, key.modifiers)
            } else {
                None
            };
            let is_shortcut = !(key.modifiers - ModifierKeys::SHIFT).is_empty();
            let text = if is_shortcut {
                None
            } else {
                get_key_text(&key.key)
            };
            key.create_down_event(text, command)
        });
        presses
            .chain(keys.rev().map(Self::create_up_event))
            .collect()
    }

    pub fn create_down_event(
        &self,
        text: Option<&str>,
        editing_command: Option<&str>,
    ) -> InputEvent {
        let mut command = self.create_key_command(DispatchKeyEventType::RawKeyDown);
        if let Some(text) = text {
            command.r#type = DispatchKeyEventType::KeyDown;
            command.text = Some(text.to_owned());
        }
        command.commands = editing_command.map(|name| vec![name.to_owned()]);
        InputEvent::Key(command)
    }

    pub fn create_up_event(&self) -> InputEvent {
        InputEvent::Key(self.create_key_command(DispatchKeyEventType::KeyUp))
    }

    fn create_key_command(&self, event_type: DispatchKeyEventType) -> DispatchKeyEventParams {
        DispatchKeyEventParams {
            modifiers: Some(self.modifiers.bits()),
            key: Some(self.key.clone()),
            code: Some(self.code.clone()),
            windows_virtual_key_code: Some(self.key_code.into()),
            ..DispatchKeyEventParams::new(event_type)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use holdpoint_model::ErrorCode;

    #[test]
    fn chords_are_parsed_in_their_usual_spellings() {
        let none = ModifierKeys::empty();
        for (text, modifiers, key, key_code) in [
            ("Enter", none, "Enter", 13),
            ("ctrl+a", ModifierKeys::CONTROL, "a", 65),
            ("Shift+KeyA", ModifierKeys::SHIFT, "A", 65),
            ("Control++", ModifierKeys::CONTROL, "+", 187),
            ("+", none, "+", 187),
            (
                "ControlOrMeta+Shift+left",
                PRIMARY_MODIFIER | ModifierKeys::SHIFT,
                "ArrowLeft",
                37,
            ),
            ("Space", none, " ", 32),
            ("F5", none, "F5", 116),
            ("ж", none, "ж", 0),
        ] {
            let chord = Chord::parse(text).unwrap();
            assert_eq!(chord.modifiers, modifiers, "{text}");
            assert_eq!(chord.key(), key, "{text}");
            assert_eq!(chord.key_code, key_code, "{text}");
        }
    }

    #[test]
    fn unknown_key_names_are_rejected() {
        for text in ["", "Entr", "Hyper+a", "Control+", "F13"] {
            assert_eq!(
                Chord::parse(text).unwrap_err().code(),
                ErrorCode::InvalidPlan,
                "{text}"
            );
        }
    }

    #[test]
    fn only_cmd_chords_are_mac_editing_commands() {
        for (text, expected) in [
            ("Meta+z", Some("undo")),
            ("Meta+Shift+z", Some("redo")),
            ("Meta+ArrowLeft", Some("moveToBeginningOfLine")),
            ("Control+z", None),
            ("Meta+Alt+z", None),
        ] {
            let chord = Chord::parse(text).unwrap();
            assert_eq!(
                find_mac_editing_command(chord.key(), chord.modifiers),
                expected,
                "{text}"
            );
        }
    }
}
