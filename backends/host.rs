//! Names the app that holds this process's privacy grants.
//!
//! macOS charges a child's requests to the app at the top of its chain, so the user must grant a
//! terminal or an editor, although error texts name `osascript`.

/// Bundle ids and `TERM_PROGRAM` values, with the name that System Settings shows.
const HOSTS: [(&str, &str, &str); 9] = [
    ("com.apple.Terminal", "Apple_Terminal", "Terminal"),
    ("com.googlecode.iterm2", "iTerm.app", "iTerm"),
    ("com.microsoft.VSCode", "vscode", "Visual Studio Code"),
    ("com.mitchellh.ghostty", "ghostty", "Ghostty"),
    ("com.github.wez.wezterm", "WezTerm", "WezTerm"),
    ("dev.warp.Warp-Stable", "WarpTerminal", "Warp"),
    ("dev.zed.Zed", "zed", "Zed"),
    ("net.kovidgoyal.kitty", "kitty", "kitty"),
    ("org.alacritty", "alacritty", "Alacritty"),
];

/// The app that needs the grants, as a phrase that fits into a sentence.
pub fn responsible_app() -> String {
    responsible_in(|name| std::env::var(name).ok().filter(|value| !value.is_empty()))
}

/// How to give that app the grant in one pane of Privacy & Security, such as `Accessibility`.
pub fn grant_hint(pane: &str) -> String {
    grant_hint_for(&responsible_app(), pane)
}

pub fn grant_hint_for(app: &str, pane: &str) -> String {
    format!("Allow {app} in System Settings > Privacy & Security > {pane}, then restart it.")
}

fn responsible_in(variable: impl Fn(&str) -> Option<String>) -> String {
    if variable("SSH_CONNECTION").is_some() {
        return "the SSH service (/usr/libexec/sshd-keygen-wrapper)".into();
    }
    // The bundle id goes first: editors built on another one keep its `TERM_PROGRAM`.
    if let Some(id) = variable("__CFBundleIdentifier") {
        let known = HOSTS.iter().find(|host| host.0 == id);
        return known.map_or_else(|| format!("the app {id}"), |host| host.2.into());
    }
    match variable("TERM_PROGRAM") {
        Some(program) if program != "tmux" => {
            let known = HOSTS.iter().find(|host| host.1 == program);
            known.map_or(program, |host| host.2.into())
        }
        _ => "the app that runs macos-agent (your terminal, editor or agent host)".into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn named(variables: &[(&str, &str)]) -> String {
        responsible_in(|name| {
            let found = variables.iter().find(|(key, _)| *key == name);
            found.map(|(_, value)| (*value).into())
        })
    }

    #[test]
    fn the_most_telling_variable_wins() {
        let editor = ("TERM_PROGRAM", "vscode");
        let fork = ("__CFBundleIdentifier", "com.example.fork");
        assert_eq!(named(&[editor]), "Visual Studio Code");
        assert_eq!(named(&[editor, fork]), "the app com.example.fork");
        assert!(named(&[fork, ("SSH_CONNECTION", "x")]).contains("sshd-keygen-wrapper"));
        assert!(named(&[("TERM_PROGRAM", "tmux")]).contains("your terminal"));
    }
}
