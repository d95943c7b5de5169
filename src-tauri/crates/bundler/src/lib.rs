//! Builds the TypeScript that is embedded in the binary, for build scripts.

use std::{fs, path::Path, process::Command};

const NPM: &str = if cfg!(windows) { "npm.cmd" } else { "npm" };

/// Runs an npm script of the project, after installing its packages if the lock file changed.
/// `inputs` are the paths, from the project's root, whose change makes Cargo run the script again.
pub fn run_script(script: &str, inputs: &[&str]) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../..");
    for input in inputs.iter().chain(&["package-lock.json"]) {
        println!("cargo::rerun-if-changed={}", root.join(input).display());
    }
    install_packages(&root);
    run_npm(&root, &["run", "--silent", script]);
}

fn install_packages(root: &Path) {
    // Build scripts run concurrently, and two installs in one directory corrupt each other.
    let lock_file =
        fs::File::create(root.join(".install.lock")).expect("the source directory is not writable");
    lock_file
        .lock()
        .expect("the source directory cannot be locked");
    let package_lock =
        fs::read(root.join("package-lock.json")).expect("package-lock.json is missing");
    let stamp_path = root.join("node_modules/.installed-from");
    if fs::read(&stamp_path).ok().as_ref() != Some(&package_lock) {
        run_npm(
            root,
            &[
                "ci",
                "--no-audit",
                "--no-fund",
                "--ignore-scripts",
                "--include=dev",
            ],
        );
        fs::write(stamp_path, package_lock).expect("node_modules is not writable");
    }
}

fn run_npm(root: &Path, args: &[&str]) {
    let status = Command::new(NPM).args(args).current_dir(root).status();
    let status = status.unwrap_or_else(|error| {
        panic!("building Holdpoint needs Node.js 26 or later, with npm: {error}")
    });
    assert!(status.success(), "`npm {}` failed", args.join(" "));
}
