//! The page layout and markup helpers of both sites.

use maud::{DOCTYPE, Html, html};

pub type Page = axum::response::Html<String>;

pub struct SiteLayout {
    pub name: &'static str,
    /// Selects its colours in the style sheet.
    pub class: &'static str,
    pub links: &'static [(&'static str, &'static str)],
    pub script: &'static str,
}

/// The footer that explains the current part of the demo.
pub struct Caption<'a> {
    pub part: &'a str,
    pub text: &'a str,
}

impl SiteLayout {
    pub fn render_page(&self, title: &str, caption: Caption, content: Html) -> Page {
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width";
                    link rel="icon" href="data:,";
                    title { (title) " · " (self.name) }
                    style { (Html::from_already_escaped_const(include_str!("../assets/site.css"))) }
                }
                body class=(self.class) {
                    header {
                        span.brand { (self.name) }
                        nav { @for (label, path) in self.links { a href=(path) { (label) } } }
                    }
                    main { h1 { (title) } (content) }
                    footer.guide { b { (caption.part) } span #guide { (caption.text) } }
                    script type="module" { (Html::from_already_escaped_const(self.script)) }
                }
            }
        };
        axum::response::Html(page.into_string())
    }
}

pub fn render_field(label: &str, name: &str) -> Html {
    html! { label { (label) input name=(name) required autocomplete="off"; } }
}

/// Renders a site's own `count` of the requests that it received, as in "2 orders received".
pub fn render_received_count(count: usize, noun: &str) -> Html {
    html! { p.tally { b { (count) } " " (noun) @if count != 1 { "s" } " received" } }
}

pub fn format_euros(cents: u32) -> String {
    format!("€{}.{:02}", cents / 100, cents % 100)
}
