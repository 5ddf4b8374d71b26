//! The commands that the soak chooses among.

use super::inbox::OPTIONS;
use super::stages::Job::{self, *};

/// Starts each typed text, so that a second start shows even after half of a first.
pub const TEXT_MARK: char = '#';

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Control {
    Delete,
    Flag,
    Open,
    Note,
    /// Refuses a written value, so it gets keys.
    Tag,
    Priority,
    /// The row itself, which is dragged onto another.
    Row,
    /// Something beside the table.
    Staged(Job),
}

/// A command line, in which `{name}`, `{nth}`, `{ref}`, `{wanted}` and `{check}` are filled in.
#[derive(Debug)]
pub struct Form(pub Control, pub &'static str);

use Control::*;

#[rustfmt::skip]
pub const FORMS: [Form; 34] = [
    Form(Delete, "ax click --role AXButton --title-contains Delete --nth {nth}"),
    Form(Delete, "ax click --ref {ref}"),
    Form(Open, "ax click --title-contains 'Open {name}' --reselect-before-click"),
    Form(Flag, "ax click --role AXCheckBox --nth {nth} --fallback-order frame-center,ax-press"),
    Form(Flag, "ax click --node-id 1.1.{nth}.3 {postcondition}"),
    Form(Flag, "ax click --ref {ref} {postcondition}"),
    Form(Note, "ax type --title-contains Note --nth {nth} --text '{wanted}'"),
    Form(Note, "ax type --ref {ref} --text '{wanted}'"),
    Form(Note, "ax type --ref {ref} --text '{wanted}' --paste"),
    Form(Tag, "ax type --ref {ref} --text '{wanted}' --allow-keyboard-fallback"),
    Form(Delete, "click Delete --in {name}"),
    Form(Delete, "click {ref}"),
    Form(Flag, "click Flag --in {name}"),
    Form(Flag, "{check} Flag --in {name}"),
    Form(Flag, "{check} {ref}"),
    Form(Note, "fill Note --in {name} --text '{wanted}'"),
    Form(Note, "fill {ref} --text '{wanted}'"),
    Form(Tag, "fill Tag --in {name} --text '{wanted}'"),
    Form(Priority, "select Priority --in {name} --option {wanted}"),
    Form(Priority, "select {ref} --option {wanted}"),
    Form(Row, "drag {name} --to {wanted}"),
    Form(Staged(Choose("Archive")), "menu click 'Message > Archive'"),
    Form(Staged(Choose("Work")), "menu click 'Message > Move To > Work'"),
    Form(Staged(Choose("Drafts")), "menu click 'Recent > Drafts'"),
    Form(Staged(Answer("Delete")), "dialog accept"),
    Form(Staged(Answer("Cancel")), "dialog dismiss"),
    Form(Staged(Answer("Delete")), "click Delete"),
    Form(Staged(Scroll("Folders")), "scroll down --in Folders"),
    Form(Staged(Scroll("Threads")), "scroll down --in Threads"),
    Form(Staged(Reach("Threads 12")), "click 'Threads 12'"),
    Form(Staged(PressInWindow("Send")), "click Send --window-title-contains Memo"),
    Form(Staged(PressInWindow("Close")), "window close --window-title-contains Memo"),
    Form(Staged(Arrange("AXPosition")), "window move --x 200 --y 90 --window-title-contains Memo"),
    Form(Staged(Arrange("AXMinimized")), "window minimize --window-title-contains Memo"),
];

const POSTCONDITION: &str = "--postcondition-attribute AXValue \
    --postcondition-attribute-value {wanted} --postcondition-timeout-ms 300";

impl Form {
    pub fn is_verb(&self) -> bool {
        !self.1.starts_with("ax ")
    }

    pub fn job(&self) -> Option<Job> {
        match self.0 {
            Staged(job) => Some(job),
            _ => None,
        }
    }

    pub fn uses_ref(&self) -> bool {
        self.1.contains("{ref}")
    }

    /// It means whichever row is at a position when the command looks.
    pub fn is_positional(&self) -> bool {
        self.1.contains("{nth}")
    }

    pub fn label(&self) -> String {
        format!("{:?}", self.0)
    }

    /// A value other than the one that the control holds, if it holds one.
    pub fn next_value(&self, held: Option<String>, serial: usize) -> Option<String> {
        match self.0 {
            Delete | Open | Row | Staged(_) => None,
            Flag => Some(if held? == "0" { "1" } else { "0" }.into()),
            Note | Tag => Some(format!("{TEXT_MARK}{serial}é")),
            Priority => {
                let at = OPTIONS
                    .iter()
                    .position(|option| held.as_deref() == Some(option));
                Some(OPTIONS[(at? + 1) % OPTIONS.len()].into())
            }
        }
    }
}

/// One action: a form, aimed at one row. A staged form takes no notice of which.
#[derive(Debug)]
pub struct Action {
    pub form: &'static Form,
    pub row: String,
    pub position: usize,
    pub reference: String,
    pub wanted: Option<String>,
}

impl Action {
    pub fn line(&self) -> String {
        let wanted = self.wanted.as_deref().unwrap_or_default();
        let line = self.form.1.replace("{postcondition}", POSTCONDITION);
        line.replace("{name}", &self.row)
            .replace("{nth}", &(self.position + 1).to_string())
            .replace("{ref}", &self.reference)
            .replace("{wanted}", wanted)
            .replace("{check}", if wanted == "1" { "check" } else { "uncheck" })
    }
}
