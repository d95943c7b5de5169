//! Decodes enough of XML to show its values and to find a SOAP operation.

use super::call::Call;
use quick_xml::{Reader, events::Event};

pub struct XmlElement {
    /// Without its namespace prefix.
    pub name: String,
    /// The text between its start tag and the next markup. Entities stay escaped, as in stored request digests.
    pub text: String,
}

pub struct XmlDocument {
    /// In document order, including those of a document embedded in a CDATA section.
    pub elements: Vec<XmlElement>,
    /// Parsing stopped at a syntax error.
    pub is_truncated: bool,
}

pub fn parse_xml(source: &str) -> XmlDocument {
    let mut reader = Reader::from_str(source);
    let config = reader.config_mut();
    config.allow_dangling_amp = true;
    config.allow_unmatched_ends = true;
    config.check_end_names = false;

    let mut elements = Vec::<XmlElement>::new();
    let mut follows_start_tag = false;
    loop {
        match (reader.read_event(), elements.last_mut()) {
            (Ok(Event::Start(tag) | Event::Empty(tag)), _) => {
                elements.push(XmlElement {
                    name: tag.local_name().as_ref().to_owned(),
                    text: String::new(),
                });
                follows_start_tag = true;
            }
            (Ok(Event::Text(text)), Some(element)) if follows_start_tag => {
                element.text.push_str(&text)
            }
            (Ok(Event::GeneralRef(entity)), Some(element)) if follows_start_tag => {
                element.text.extend(["&", &entity, ";"])
            }
            // CDATA sections cannot nest, so this recurses once at most.
            (Ok(Event::CData(section)), _) => {
                elements.extend(parse_xml(&section).elements);
                follows_start_tag = false;
            }
            (Ok(Event::Eof), _) => {
                return XmlDocument {
                    elements,
                    is_truncated: false,
                };
            }
            (Ok(_), _) => follows_start_tag = false,
            (Err(_), _) => {
                return XmlDocument {
                    elements,
                    is_truncated: true,
                };
            }
        }
    }
}

pub fn decode_xml(source: &str) -> Call {
    let document = parse_xml(source);
    let mut call = Call {
        is_truncated: document.is_truncated,
        ..Call::default()
    };
    let mut previous_name = "";
    for element in &document.elements {
        if previous_name == "Body" {
            call.operations.push(element.name.clone());
        }
        if !element.text.trim().is_empty() {
            call.push_parameter(&element.name, element.text.trim());
        }
        previous_name = &element.name;
    }
    call
}

#[cfg(test)]
mod tests {
    use super::decode_xml;

    #[test]
    fn the_first_element_of_a_soap_body_is_the_operation() {
        let call = decode_xml("<s:Envelope><s:Body><m:Pay/></s:Body></s:Envelope>");
        assert_eq!(call.operations, ["Pay"]);
    }

    #[test]
    fn an_angle_bracket_in_an_attribute_does_not_end_the_tag() {
        let call = decode_xml(r#"<amount note="a>b">5</amount>"#);
        assert_eq!(call.parameters[0].value, "5");
    }

    #[test]
    fn a_syntax_error_marks_the_call_as_truncated() {
        assert!(decode_xml(r#"<q>lamp</q><a b="><amount>5</amount>"#).is_truncated);
    }
}
