//! Keeps a reply within the size that MCP clients pass to their model uncut.

use crate::page_text::fence_untrusted;
use rmcp::model::{CallToolResult, ContentBlock};
use serde_json::Value;

/// Codex cuts a result at 10,000 tokens, and Claude Code moves one over 50,000 characters to a file.
const MAX_REPLY_BYTES: usize = 40_000;
/// The size limit of a reply's pageable part, which leaves room for its status, advice and page changes.
pub const MAX_PAGE_BYTES: usize = 30_000;
const TRUNCATION_NOTE: &str = "\n[The reply was cut at 40,000 characters.]";

pub fn get_offset(arguments: &Value) -> usize {
    arguments["offset"].as_u64().unwrap_or_default() as usize
}

/// Fences the page of `text` that starts at `offset`. If more follows, says how to request it from `tool_name`.
pub fn format_page(text: &str, offset: usize, tool_name: &str) -> String {
    let (page, next_offset) = slice_page(text, offset);
    let mut formatted = fence_untrusted(page);
    if let Some(next_offset) = next_offset {
        formatted += &format!(
            "\nCut here. For the rest, call browser_{tool_name} with {{\"offset\":{next_offset}}} and any filters of this call."
        );
    }
    formatted
}

/// A page ends after its last whole line, unless that would leave it less than half full.
fn slice_page(text: &str, offset: usize) -> (&str, Option<usize>) {
    let start = text.floor_char_boundary(offset);
    let remainder = &text[start..];
    if remainder.len() <= MAX_PAGE_BYTES {
        return (remainder, None);
    }
    let page = &remainder[..remainder.floor_char_boundary(MAX_PAGE_BYTES)];
    let length = match page.rfind('\n') {
        Some(index) if index >= MAX_PAGE_BYTES / 2 => index + 1,
        _ => page.len(),
    };
    (&page[..length], Some(start + length))
}

/// Cuts the text of `result` at the reply limit, for the parts that are not paged, such as a dialog's message.
pub fn limit_reply_size(result: &mut CallToolResult) {
    let mut remaining_bytes = Some(MAX_REPLY_BYTES - TRUNCATION_NOTE.len() - 1);
    result.content.retain_mut(|block| {
        let ContentBlock::Text(content) = block else {
            return true;
        };
        let Some(max_bytes) = remaining_bytes else {
            return false;
        };
        // Clients join blocks with a line feed.
        remaining_bytes = max_bytes.checked_sub(content.text.len() + 1);
        if remaining_bytes.is_none() {
            let length = content.text.floor_char_boundary(max_bytes);
            content.text.truncate(length);
            content.text += TRUNCATION_NOTE;
        }
        true
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pages_of_a_text_join_to_that_text() {
        for text in ["é€".repeat(20_000), "a line €\n".repeat(9_000)] {
            let mut joined = String::new();
            let mut offset = Some(0);
            while let Some(start) = offset {
                let (page, next_offset) = slice_page(&text, start);
                assert!(page.len() <= MAX_PAGE_BYTES);
                joined += page;
                offset = next_offset;
            }
            assert_eq!(joined, text);
        }
    }

    #[test]
    fn an_offset_past_the_end_gives_an_empty_page() {
        assert_eq!(slice_page("abc", usize::MAX), ("", None));
    }

    #[test]
    fn the_reply_limit_applies_to_all_blocks_together() {
        let blocks = vec![ContentBlock::text("€".repeat(9_000)); 3];
        let mut result = CallToolResult::success(blocks);
        limit_reply_size(&mut result);
        let texts = result.content.iter().filter_map(ContentBlock::as_text);
        let joined = Vec::from_iter(texts.map(|content| content.text.as_str())).join("\n");
        assert!(joined.len() <= MAX_REPLY_BYTES && joined.ends_with(TRUNCATION_NOTE));
    }
}
