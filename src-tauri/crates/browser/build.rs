fn main() {
    holdpoint_bundler::run_script(
        "build:page",
        &[
            "src-tauri/crates/browser/page",
            "src-tauri/crates/browser/rolldown.config.mjs",
        ],
    );
}
