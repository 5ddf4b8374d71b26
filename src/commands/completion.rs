//! `completion`: shell completions and the man page, both made from the tree of commands.

use crate::cli;
use crate::context::Context;
use crate::dispatch::{Kind, Run};
use crate::error::{Error, Result};
use crate::output::{Outcome, Report};
use clap::{Args, Command, ValueEnum};
use clap_complete::{Generator, Shell};
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};
use serde::Serialize;
use std::io;

#[derive(Clone, Copy, ValueEnum)]
enum Reader {
    Bash,
    Zsh,
    Fish,
    /// For packagers.
    #[value(hide = true)]
    Man,
}

#[derive(Args)]
pub struct Completion {
    /// The shell that will load the script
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

    fn run(&self, _: &Context) -> Result<Outcome> {
        let (tree, mut out) = (cli::tree(), Vec::new());
        let generated = match self.shell {
            Reader::Bash => Shell::Bash.try_generate(&tree, &mut out),
            Reader::Zsh => Shell::Zsh.try_generate(&tree, &mut out),
            Reader::Fish => Shell::Fish.try_generate(&tree, &mut out),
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

/// One page: the global options, then a section for each command that can be run.
fn man_page(tree: &Command, out: &mut Vec<u8>) -> io::Result<()> {
    let page = Man::new(tree.clone());
    page.render_title(out)?;
    page.render_name_section(out)?;
    page.render_synopsis_section(out)?;
    page.render_options_section(out)?;
    let runs = |c: &&Command| !c.is_subcommand_required_set() && !c.is_hide_set();
    for command in cli::with_descendants(tree).into_iter().filter(runs) {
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
            let is_common = arg.is_global_set() || arg.get_id() == "help";
            let is_hidden = is_common || arg.is_hide_set();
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
