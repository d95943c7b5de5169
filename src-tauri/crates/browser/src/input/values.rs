//! Decides whether a field holds what was typed, formatting aside. The page only reports the text.

use crate::{
    error::{BrowserError, Result},
    injected::types::FieldReport,
};
use holdpoint_money::{
    detect_decimal_separator, find_numbers, find_prices, is_amount, is_same_amount,
    parse_candidates,
};

const MIN_PHONE_DIGITS: usize = 7;

/// Fails unless the field kept the typed value.
pub(super) fn check_value_after_input(report: &FieldReport) -> Result<()> {
    let is_kept = if report.is_segmented {
        strip_punctuation(&report.expected) == strip_punctuation(&report.actual)
    } else {
        is_equivalent(&report.expected, &report.actual, &report.input_type)
    };
    if is_kept {
        return Ok(());
    }
    Err(BrowserError::ValueNotKept {
        field: report.description.clone(),
        quoted_value: report.quoted_value.clone(),
        max_length: report.exceeded_max_length,
    })
}

/// Fails unless losing the focus only reformatted the value.
pub(super) fn check_value_after_blur(report: &FieldReport) -> Result<()> {
    if is_equivalent(&report.expected, &report.actual, &report.input_type)
        || is_blur_format(&report.expected, &report.actual)
    {
        return Ok(());
    }
    Err(BrowserError::ValueChangedOnBlur {
        field: report.description.clone(),
        quoted_value: report.quoted_value.clone(),
    })
}

/// Whether `text` is a number with a separator, which a page can parse as another number.
pub(super) fn has_number_separator(text: &str) -> bool {
    is_number(text) && text.contains(['.', ','])
}

fn is_number(text: &str) -> bool {
    is_amount(text)
        && !parse_candidates(text).is_empty()
        && (!text.contains(char::is_alphabetic) || find_prices(text).next().is_some())
}

fn is_negative(text: &str) -> bool {
    text.chars()
        .take_while(|character| !character.is_ascii_digit())
        .any(|character| matches!(character, '-' | '−'))
}

fn strip_punctuation(text: &str) -> String {
    text.chars()
        .filter(|character| character.is_alphanumeric())
        .collect()
}

fn is_equivalent(expected: &str, actual: &str, input_type: &str) -> bool {
    if input_type == "password" {
        return expected == actual;
    }
    if expected.to_lowercase() == actual.to_lowercase() {
        return true;
    }
    if expected.is_empty() {
        // An emptied mask still shows its pattern.
        return !actual.contains(|character: char| {
            character.is_alphabetic() || matches!(character, '1'..='9')
        });
    }
    if !expected.contains(|character: char| character.is_ascii_digit()) || expected.contains('@') {
        return false;
    }
    let texts = [expected, actual];
    // Pages also use `type="tel"` for amounts, to get a numeric keyboard.
    let may_be_number = input_type != "tel" || texts.iter().any(|text| has_short_fraction(text));
    if may_be_number
        && texts.iter().all(|text| is_number(text))
        && texts
            .iter()
            .any(|text| text.contains(['.', ',']) || is_negative(text))
    {
        return is_same_amount(expected, actual) && is_negative(expected) == is_negative(actual);
    }
    let [expected_digits, actual_digits] = texts.map(|text| strip_punctuation(text).to_lowercase());
    // A telephone mask may put the country code in front.
    let country_code = actual_digits.strip_suffix(
        expected_digits
            .strip_prefix('0')
            .unwrap_or(&expected_digits),
    );
    expected_digits == actual_digits
        || actual.starts_with('+')
            && expected_digits.len() >= MIN_PHONE_DIGITS
            && country_code.is_some_and(|code| code.len() <= 3 && code.parse::<u16>().is_ok())
}

fn has_short_fraction(text: &str) -> bool {
    detect_decimal_separator([text])
        .and_then(|separator| text.rsplit_once(separator))
        .is_some_and(|(_, fraction)| fraction.len() <= 2)
}

/// The display formats that pages apply only on blur: a unit, a mask, a completion, or another date format.
fn is_blur_format(expected: &str, actual: &str) -> bool {
    if actual.contains(['•', '*']) {
        let visible_suffix = actual.rsplit(['•', '*']).next().unwrap_or_default();
        return strip_punctuation(expected).ends_with(&strip_punctuation(visible_suffix));
    }
    if is_number(expected) {
        let without_unit = actual
            .rsplit_once(' ')
            .filter(|(_, unit)| find_numbers(unit).next().is_none());
        return without_unit.is_some_and(|(number, _)| is_equivalent(expected, number, ""));
    }
    let parse_parts = |text: &str| -> Vec<u32> {
        text.split(|character: char| !character.is_ascii_digit())
            .flat_map(str::parse)
            .collect()
    };
    let expected_parts = parse_parts(expected);
    let actual_parts = parse_parts(actual);
    let has_part = |part: &u32| {
        expected_parts
            .iter()
            .any(|other| other == part || *part.max(other) == part.min(other) % 100 + 2000)
    };
    let is_same_date = expected_parts.len() == 3
        && matches!(actual_parts.len(), 2 | 3)
        && actual_parts.iter().all(has_part);
    let [expected, actual] = [expected, actual].map(|text| strip_punctuation(text).to_lowercase());
    is_same_date || actual.contains(&expected)
}

#[cfg(test)]
mod tests {
    use super::{is_blur_format, is_equivalent};

    #[test]
    fn only_formatting_may_differ_after_a_blur() {
        for (expected, actual, is_accepted) in [
            ("12.5", "12,50 €", true),
            ("12.5", "12.50 kg", true),
            ("4.5", "OMR 4.500", true),
            ("0871234567", "+353 87 123 4567", true),
            ("2031-02-08", "8 Feb 2031", true),
            ("8/2/31", "08/02/2031", true),
            ("Galw", "Galway", true),
            ("12345678", "••••5678", true),
            ("12.50", "1.250,00", false),
            ("12.49", "12", false),
            ("12.5", "12.5k", false),
            ("-40", "40.00", false),
            ("50", "500", false),
            ("2031-02-30", "2031-03-02", false),
            ("Linden Bakery", "Linden", false),
            ("Linden Bakery", "", false),
        ] {
            assert_eq!(
                is_equivalent(expected, actual, "") || is_blur_format(expected, actual),
                is_accepted,
                "{expected} → {actual}"
            );
        }
    }
}
