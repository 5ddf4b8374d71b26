//! `completion`: shell completions and the man page, both made from the tree of commands.

use super::is_own;
use crate::cli;
use crate::commands::run::{Kind, Run};
use crate::error::{Error, Result};
use crate::output::{Outcome, Report};
use crate::session::Session;
use clap::{Arg, Args, Command, ValueEnum};
use clap_complete::{Generator, Shell};
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};
use serde::Serialize;
use std::io::{self, Write};

#[derive(Clone, Copy, ValueEnum)]
enum Reader {
    Bash,
    Zsh,
    Fish,
    Man,
}

#[derive(Args)]
pub struct Completion {
    /// The shell that will load the script, or man for the manual page
    #[arg(value_enum)]
    shell: Reader,
}

#[derive(Serialize)]
struct Generated {
    script: String,
}

impl Run for Completion {
    fn kind(&self) -> Kind {
        Kind::Other
    }

    fn run(&self, _: &Session) -> Result<Outcome> {
        let (tree, mut out) = (cli::tree(), Vec::new());
        let generated = match self.shell {
            Reader::Bash => bash(&tree, &mut out),
            Reader::Zsh => Shell::Zsh.try_generate(&tree, &mut out),
            Reader::Fish => fish(&tree, &mut out),
            Reader::Man => man_page(&tree, &mut out),
        };
        generated.map_err(|error| Error::failed(error.to_string()))?;
        let script = String::from_utf8_lossy(&out).trim_end().into();
        Generated { script }.outcome()
    }
}

impl Report for Generated {
    fn text(&self) -> String {
        self.script.clone()
    }
}

fn bash(tree: &Command, out: &mut Vec<u8>) -> io::Result<()> {
    let mut script = Vec::new();
    Shell::Bash.try_generate(tree, &mut script)?;
    // The generator spells a program's hyphen in two ways, and so never finds a subcommand's flags.
    let script = String::from_utf8_lossy(&script).replace("macos__subcmd__agent", "macos__agent");
    out.write_all(script.as_bytes())
}

/// The generator stops at commands of two words, so the flags of the longer ones are added.
fn fish(tree: &Command, out: &mut Vec<u8>) -> io::Result<()> {
    Shell::Fish.try_generate(tree, out)?;
    for command in cli::with_descendants(tree) {
        let words = command.get_bin_name().unwrap_or_default().split(' ');
        let seen = |word| format!("__fish_seen_subcommand_from {word}");
        let tests: Vec<_> = words.skip(1).map(seen).collect();
        let is_left_out = |arg: &&Arg| tests.len() > 2 && is_own(arg);
        for arg in command.get_arguments().filter(is_left_out) {
            let Some(flag) = arg.get_long() else { continue };
            let help = arg.get_help().map(ToString::to_string).unwrap_or_default();
            let help = help.replace('\\', "\\\\").replace('\'', "\\'");
            let when = tests.join("; and ");
            write!(
                out,
                "complete -c macos-agent -n '{when}' -l {flag} -d '{help}'"
            )?;
            if arg.get_action().takes_values() {
                let values = arg.get_possible_values();
                let values: Vec<_> = values.iter().map(|value| value.get_name()).collect();
                write!(out, " -x -a '{}'", values.join(" "))?;
            }
            writeln!(out)?;
        }
    }
    Ok(())
}

/// One page: the global options, then a section for each command that can be run.
fn man_page(tree: &Command, out: &mut Vec<u8>) -> io::Result<()> {
    let page = Man::new(tree.clone());
    page.render_title(out)?;
    page.render_name_section(out)?;
    page.render_synopsis_section(out)?;
    page.render_options_section(out)?;

    for command in cli::runnable(tree) {
        let paragraph = |text: Option<&clap::builder::StyledStr>| {
            [roman(text.map(ToString::to_string).unwrap_or_default())]
        };
        Roff::new()
            .control("SH", [command.get_bin_name().unwrap_or_default()])
            .text(paragraph(command.get_about()))
            .control("PP", [])
            .control("nf", [])
            .text(paragraph(command.get_after_help()))
            .control("fi", [])
            .to_writer(out)?;
        let own = command.clone().mut_args(|arg| {
            let is_hidden = !is_own(&arg);
            arg.hide(is_hidden)
        });
        let mut options = Vec::new();
        Man::new(own).render_options_section(&mut options)?;
        // They belong to the command's section, and need no heading of their own.
        let lines = options.split_inclusive(|byte| *byte == b'\n');
        out.extend(lines.filter(|line| !line.starts_with(b".SH")).flatten());
    }
    Ok(())
}
