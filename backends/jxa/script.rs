//! The files of `jxa/`, joined into the one script that `osascript` runs.

use std::sync::LazyLock;

/// A file's top-level code may use only what the files before it declare.
const FILES: [&str; 23] = [
    include_str!("../../jxa/call.js"),
    include_str!("../../jxa/bridge.js"),
    include_str!("../../jxa/ax.js"),
    include_str!("../../jxa/values.js"),
    include_str!("../../jxa/machine.js"),
    include_str!("../../jxa/apps.js"),
    include_str!("../../jxa/windows.js"),
    include_str!("../../jxa/workspace.js"),
    include_str!("../../jxa/handles.js"),
    include_str!("../../jxa/node.js"),
    include_str!("../../jxa/viewport.js"),
    include_str!("../../jxa/agenda.js"),
    include_str!("../../jxa/walk.js"),
    include_str!("../../jxa/guard.js"),
    include_str!("../../jxa/element.js"),
    include_str!("../../jxa/layout.js"),
    include_str!("../../jxa/keyboard.js"),
    include_str!("../../jxa/place.js"),
    include_str!("../../jxa/pointer.js"),
    include_str!("../../jxa/clipboard.js"),
    include_str!("../../jxa/vision.js"),
    include_str!("../../jxa/vetting.js"),
    include_str!("../../jxa/main.js"),
];

/// It travels as an argument, since stdin carries the request, so comment lines are left out.
pub static SCRIPT: LazyLock<String> = LazyLock::new(|| {
    let lines = FILES.iter().flat_map(|file| file.lines()).map(str::trim);
    let code: Vec<&str> = lines.filter(|line| is_code(line)).collect();
    code.join("\n")
});

fn is_code(line: &str) -> bool {
    let is_comment = ["//", "/**", "* ", "*/"]
        .iter()
        .any(|start| line.starts_with(start));
    !(is_comment || line.is_empty() || line == "*")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_script_fits_one_argument_in_any_locale() {
        assert!(SCRIPT.is_ascii());
        assert!(SCRIPT.len() < 100_000);
        assert!(!SCRIPT.contains("@param"));
    }

    #[test]
    fn every_file_of_the_folder_is_embedded() {
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/jxa");
        for entry in std::fs::read_dir(folder).unwrap() {
            let path = entry.unwrap().path();
            if path.extension().is_some_and(|extension| extension == "js") {
                let source = std::fs::read_to_string(&path).unwrap();
                assert!(FILES.contains(&source.as_str()), "{}", path.display());
            }
        }
    }
}
