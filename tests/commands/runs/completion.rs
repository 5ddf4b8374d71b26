//! `completion`.

use super::*;
use std::process::Command;

#[test]
fn bash_completes_the_commands_and_flags_that_are_built_lazily() {
    let mac = Mac::new(Route::Auto, form());
    fs::write(mac.path("script"), mac.run("completion bash").text()).unwrap();
    let offers = r#". "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
        completer=$(complete -p macos-agent | sed 's/.*-F //; s/ .*//')
        "$completer" "$1" "${@: -1}" "${COMP_WORDS[COMP_CWORD - 1]}"; echo "${COMPREPLY[*]}""#;
    let complete = |line: &str| {
        let mut bash = Command::new("bash");
        let bash = bash.args(["-c", offers]).arg(mac.path("script"));
        Run::of(bash.args(line.split(' '))).stdout
    };
    assert_eq!(complete("macos-agent scen"), "scenario\n");
    assert_eq!(complete("macos-agent input-source sw"), "switch\n");
    assert_eq!(
        complete("macos-agent ax attr set --value-t"),
        "--value-type\n"
    );
}

#[test]
fn the_other_scripts_and_the_man_page_reach_the_deepest_flags() {
    let mac = Mac::new(Route::Auto, form());
    let zsh = mac.run("completion zsh");
    assert!(zsh.text().starts_with("#compdef macos-agent"));
    assert_holds(zsh.text(), &["--value-type"]);
    assert_holds(mac.run("completion fish").text(), &["-l value-type"]);
    let page = [
        ".TH macos-agent 1",
        ".SH \"macos-agent ax attr set\"",
        "value\\-type",
    ];
    assert_holds(mac.run("completion man").text(), &page);
    mac.run("completion powershell").failure(2);
}
