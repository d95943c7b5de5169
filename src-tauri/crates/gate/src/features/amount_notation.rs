//! Compares the amounts in a request with an amount that a page states, across separators and minor units.

use super::page;
use crate::decode::payment::{find_amounts, find_currency_code, find_main_amount};
use crate::decode::{Parameter, Request, split_key_path};
use crate::vocabulary::split_words;
use holdpoint_model::{Field, InputContext};
use holdpoint_money::{
    Decimal, convert_minor_units, detect_decimal_separator, find_numbers, find_prices,
    get_exponent, is_unambiguous_currency_code, parse_amount,
};
use std::collections::HashSet;

const MINOR_UNIT_KEY_WORDS: [&str; 5] = ["cents", "cent", "minor", "pence", "subunits"];
/// Languages that write "12.50". On a page in any other, a typed dot may be parsed as a group separator.
const DECIMAL_POINT_LANGUAGES: [&str; 12] = [
    "en", "ar", "bn", "he", "hi", "ja", "ko", "ms", "sw", "th", "tl", "zh",
];
const DEFAULT_EXPONENT: u32 = 2;

/// How one page and one request write amounts.
pub struct AmountNotation<'a> {
    input_context: &'a InputContext,
    page_prices: Vec<&'a str>,
    page_values: HashSet<Decimal>,
    decimal_separator: Option<char>,
    request_currency: Option<&'a str>,
}

fn has_minor_unit_key(parameter: &Parameter) -> bool {
    split_key_path(&parameter.name)
        .rev()
        .take(2)
        .flat_map(split_words)
        .any(|word| MINOR_UNIT_KEY_WORDS.contains(&word.as_str()))
}

impl<'a> AmountNotation<'a> {
    pub fn new(input_context: &'a InputContext, request: &'a Request) -> Self {
        let page_prices: Vec<_> = page::iter_lines(input_context)
            .chain([input_context.control.label.as_str()])
            .flat_map(find_prices)
            .collect();
        let decimal_separator = detect_decimal_separator(page_prices.iter().copied());
        let page_values = page_prices
            .iter()
            .filter_map(|price| parse_amount(price, decimal_separator, get_exponent(price)))
            .collect();
        Self {
            input_context,
            page_prices,
            page_values,
            decimal_separator,
            request_currency: find_currency_code(request.iter_parameters()),
        }
    }

    /// The exponent of the currency that the request, `stated`, or else the page names.
    fn find_exponent(&self, stated: &str) -> Option<u32> {
        let label_units = self
            .input_context
            .fields
            .iter()
            .flat_map(|field| field.label.split([' ', '(', ')', ',']))
            .filter(|word| word.len() <= 3 && !word.contains(char::is_lowercase))
            .filter(|word| {
                !word.contains(char::is_alphabetic) || is_unambiguous_currency_code(word)
            });
        self.request_currency
            .into_iter()
            .chain([stated])
            .chain(label_units)
            .chain(self.page_prices.iter().copied())
            .find_map(get_exponent)
    }

    fn parse_amount(&self, text: &str, exponent: Option<u32>) -> Option<Decimal> {
        parse_amount(text, self.decimal_separator, exponent)
    }

    /// The value of `parameter` in major units, if its key says that it counts minor units.
    pub fn convert_by_key(&self, parameter: &Parameter, stated: &str) -> Option<Decimal> {
        if !has_minor_unit_key(parameter) {
            return None;
        }
        convert_minor_units(
            &parameter.value,
            self.find_exponent(stated).unwrap_or(DEFAULT_EXPONENT),
        )
    }

    /// Whether the values of `parameters` add up to the amount in `stated`.
    pub fn matches_sum(&self, stated: &str, parameters: &[&Parameter]) -> bool {
        let exponent = self.find_exponent(stated);
        let Some(expected) = self.parse_amount(stated, exponent) else {
            return false;
        };
        let has_expected_sum = |parse: &dyn Fn(&Parameter) -> Option<Decimal>| {
            parameters
                .iter()
                .try_fold(Decimal::ZERO, |total, parameter| {
                    total.checked_add(parse(parameter)?)
                })
                == Some(expected)
        };
        let parse_as_declared = |parameter: &Parameter| {
            self.convert_by_key(parameter, stated)
                .or_else(|| self.parse_amount(&parameter.value, exponent))
        };
        let parse_as_minor_units = |parameter: &Parameter| {
            // With "Basic $10" and "Pro $1,000" on the page, 1000 may be either.
            let is_page_price = self
                .parse_amount(&parameter.value, exponent)
                .is_some_and(|sent| self.page_values.contains(&sent));
            if is_page_price {
                None
            } else {
                convert_minor_units(&parameter.value, exponent?)
            }
        };
        has_expected_sum(&parse_as_declared)
            || !self.may_be_misparsed(stated) && has_expected_sum(&parse_as_minor_units)
    }

    /// Whether `stated` is a field's text whose separator the page may drop, which would also turn "12.50" into 1250.
    fn may_be_misparsed(&self, stated: &str) -> bool {
        let Some(separator) = detect_decimal_separator([stated]) else {
            return false;
        };
        let language = self
            .input_context
            .lang
            .split('-')
            .next()
            .unwrap_or_default()
            .to_lowercase();
        let is_foreign_separator = match self.decimal_separator {
            Some(page_separator) => page_separator != separator,
            None => {
                !language.is_empty()
                    && DECIMAL_POINT_LANGUAGES.contains(&language.as_str()) != (separator == '.')
            }
        };
        // A number input's value has a dot in every locale.
        let is_source = |field: &Field| {
            !field.hidden
                && field.kind != "number"
                && find_numbers(&field.value).eq(find_numbers(stated))
        };
        let uncommitted_index = self
            .input_context
            .uncommitted_field_index
            .map(|index| index as usize);
        let mut fields = self.input_context.fields.iter().enumerate();
        fields.any(|(index, field)| {
            is_source(field) && (is_foreign_separator || uncommitted_index == Some(index))
        })
    }
}

/// The amounts that make up the total of `request`: the main amount of each call, and those at the same key path in a list.
pub fn collect_amounts(request: &Request) -> Vec<&Parameter> {
    let mut amounts = Vec::new();
    for call in &request.body.calls {
        let Some(main) = find_main_amount(call.parameters.iter()) else {
            continue;
        };
        let is_sibling = |parameter: &Parameter| {
            main.name != parameter.name
                && split_key_path(&main.name).eq(split_key_path(&parameter.name))
        };
        amounts.extend(
            find_amounts(call.parameters.iter())
                .filter(|parameter| std::ptr::eq(main, *parameter) || is_sibling(parameter)),
        );
    }
    amounts
}
