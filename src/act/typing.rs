//! Getting text into a field: by writing its value, by keys or by paste, and seeing that it arrived.

use super::activate::Front;
use super::arrival::Arrival;
use super::effect::expect;
use super::keys::Chord;
use super::paste::Borrowed;
use super::press::{get, set};
use crate::backends::contract::is_key;
use crate::backends::contract::{
    Apps, FailureKind, KEY_GAP_MS, Modifier, Needs, Op, Receiver, Typing,
};
use crate::error::{Code, Error, Result};
use crate::find::ref_table;
use crate::read::apps;
use crate::session::clock::millis;
use crate::session::wait::{self, Timing};
use crate::session::{Answers, Session};
use crate::tree::element::{ENABLED, ElementKind, GuardedElement};
use serde::Serialize;
use serde_json::Value;

/// Longer texts are pasted, which is quicker and gives the focus less time to move.
const LONGEST_TYPED: usize = 200;
/// What one character is allowed to take, beside the pause after it.
const MS_PER_CHARACTER: u64 = 8 + KEY_GAP_MS;
/// How long a field gets to show what it was given.
pub const ARRIVAL: Timing = Timing::new(1500, 60);
/// A paste gets longer, since one that lands after the wait takes the user's own clipboard.
const PASTE_ARRIVAL: Timing = Timing::new(4000, 60);
/// How long an app gets to read the clipboard when the field cannot tell us that it has.
const BLIND_PASTE_MS: u64 = 700;
pub const UNREADABLE: &str = "the field could not be read back";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Via {
    Value,
    Keys,
    Paste,
}

pub struct Entry<'a> {
    pub text: &'a str,
    /// What the field held when it was found, if it was read.
    pub before: Option<&'a str>,
    pub via: Via,
    /// Use keys where a written value is refused or, in a web page, would not count.
    pub may_use_keys: bool,
    /// Delete the old text before typing, instead of typing over it.
    pub clear_first: bool,
    /// Put the text in place of the selection alone, after which the field is to hold this.
    pub inserting: Option<&'a str>,
    /// Looks at the element, in the call that writes its value.
    pub after: &'a [Op],
    /// Without it, a phone's field is not looked at again.
    pub reads_back: bool,
}

impl Entry<'_> {
    fn arrival(&self, held: &Value) -> Arrival {
        Arrival::of(held, self.inserting.unwrap_or(self.text), self.before)
    }
}

pub struct Entered {
    pub via: Via,
    pub arrival: Arrival,
    /// The element still passed its guard afterwards.
    pub same: bool,
    /// The answers to [`Entry::after`], if they show the end state.
    pub after: Option<Answers>,
}

/// Replaces a field's text, or its selection.
pub fn enter(session: &Session, element: &GuardedElement, entry: &Entry) -> Result<Entered> {
    ref_table::note_edit(session, element);
    let field = Field { session, element };
    let entered = match entry.via {
        _ if session.is_phone() => field.type_on_phone(entry),
        Via::Value if !(element.in_web && entry.may_use_keys) => match field.write(entry) {
            Err(error) if entry.may_use_keys && error.refused(FailureKind::NotOffered) => {
                field.type_or_paste(entry)
            }
            written => written,
        },
        Via::Value | Via::Keys => field.type_or_paste(entry),
        Via::Paste => field.paste(entry),
    }?;
    let ignored_by_page = element.in_web && entered.via == Via::Value;
    let read_back = Some(&entered.arrival).filter(|_| entered.same && !ignored_by_page);
    expect(session, |arrival: &Arrival| *arrival == Arrival::Exact).seen_in(read_back);
    match entered.arrival {
        Arrival::Reformatted => session
            .notes
            .add("the field holds the text in another form; read it to check"),
        Arrival::Extended => session
            .notes
            .add("the field holds more than the text; read it to check"),
        Arrival::Unreadable if !entry.reads_back => {}
        Arrival::Unreadable if element.nature == ElementKind::SecureField => {
            session.notes.add("a secure field cannot be read back");
        }
        Arrival::Unreadable if entered.same => session.notes.add(UNREADABLE),
        Arrival::Exact | Arrival::Different | Arrival::Unreadable => {}
    }
    Ok(entered)
}

/// The error for [`Arrival::Different`].
pub fn did_not_arrive() -> Error {
    Error::new(
        Code::NotActionable,
        "the field does not hold the text that was sent",
    )
    .hint("Read the field before sending anything again.")
}

/// Fails unless the field was seen to hold the text. A secure field cannot show that.
pub fn require_arrival(field: &GuardedElement, arrival: Arrival) -> Result<()> {
    let problem = match arrival {
        _ if arrival.is_the_text() || field.nature == ElementKind::SecureField => return Ok(()),
        Arrival::Unreadable => UNREADABLE,
        _ => "the field holds more than the text",
    };
    Err(Error::new(
        Code::NotActionable,
        format!("{problem}, so Return was not pressed"),
    )
    .hint("If it is as you want it, run `macos-agent press return`."))
}

/// Presses Return in the field. What that brings about is not known, so nothing stays verified.
pub fn submit(session: &Session, element: &GuardedElement) -> Result<()> {
    press_in(session, element, "return")
}

pub fn press_in(session: &Session, element: &GuardedElement, key: &str) -> Result<()> {
    press_chord_in(session, element, &Chord::new(&[], key))
}

pub fn press_chord_in(session: &Session, element: &GuardedElement, chord: &Chord) -> Result<()> {
    let element = &element.afterwards();
    let field = Field { session, element };
    field.send(&[chord.press(field.receiver())], &[]).map(drop)
}

/// Types text in as many calls as the time limit on each needs. `send` gets each piece, and
/// whether it is the first.
pub fn type_text(
    session: &Session,
    typing: &Typing,
    mut send: impl FnMut(Op, bool) -> Result<()>,
) -> Result<()> {
    let budget_ms = millis(session.gate.call_timeout()) / 2;
    let per_call = budget_ms / typing.delay_ms.saturating_add(MS_PER_CHARACTER);
    let characters: Vec<char> = typing.text.replace("\r\n", "\n").chars().collect();
    let pieces = characters.chunks(usize::try_from(per_call).unwrap_or(usize::MAX).max(1));
    for (number, piece) in pieces.enumerate() {
        if number > 0 {
            session.clock.sleep(typing.delay_ms)?;
        }
        let text = piece.iter().collect();
        send(Op::Text(Typing { text, ..*typing }), number == 0)?;
    }
    Ok(())
}

/// Says so if secure input may have dropped keys.
pub fn note_secure_input(session: &Session, apps: &Apps) {
    if apps.secure_input {
        session
            .notes
            .add("secure input is on, so keys may have been dropped");
    }
}

struct Field<'a> {
    session: &'a Session,
    element: &'a GuardedElement,
}

impl Field<'_> {
    fn receiver(&self) -> Receiver {
        Receiver {
            pid: Some(self.element.pid()),
            focused: true,
            window_id: None,
        }
    }

    /// Focuses the field and sends it events, with its app in front.
    fn send(&self, events: &[Op], looking: &[Op]) -> Result<Answers> {
        let ops = [&self.element.then(ENABLED, [Op::Focus]), events].concat();
        Front::from(self.element).with(self.session, || self.session.gate.act(&ops, looking))
    }

    /// What to ask in the call that changes the text. The guard comes last, so that the value is
    /// known to be this field's.
    fn looking(&self) -> Vec<Op> {
        match self.element.is_named_by_value() {
            true => self
                .element
                .afterwards()
                .then(Needs::default(), [get("AXValue"), Op::Recheck]),
            false => vec![get("AXValue"), Op::Recheck],
        }
    }

    fn write(&self, entry: &Entry) -> Result<Entered> {
        let writing = set(
            self.element,
            entry.inserting.map_or("AXValue", |_| "AXSelectedText"),
            entry.text.into(),
        );
        let looking = [&self.looking(), entry.after].concat();
        // The guard is checked again after the focus, which gives the app a chance to change.
        let focusing = [&writing[..writing.len() - 1], &[Op::Focus], &writing].concat();
        let answers = match self.session.gate.act(&focusing, &looking) {
            Err(error) if error.refused(FailureKind::NotFocused) => {
                self.session.gate.act(&writing, &looking)
            }
            answers => answers,
        }?;
        self.await_arrival(Via::Value, entry, answers)
    }

    /// A phone's backend focuses, clears and types in one primitive, and refuses a text as a whole.
    fn type_on_phone(&self, entry: &Entry) -> Result<Entered> {
        if entry.via == Via::Paste {
            return Err(Error::usage("a phone cannot paste")
                .hint("Drop --via or --paste, and the text is typed."));
        }
        let before = entry.before.unwrap_or_default();
        let appends = entry
            .inserting
            .is_some_and(|whole| whole.strip_prefix(before) == Some(entry.text));
        let (attribute, text) = match appends {
            true => ("AXSelectedText", entry.text),
            false => ("AXValue", entry.inserting.unwrap_or(entry.text)),
        };
        let is_readable = entry.reads_back && self.element.nature != ElementKind::SecureField;
        let looking = if is_readable {
            self.looking()
        } else {
            Vec::new()
        };
        let mut answers = self
            .session
            .gate
            .act(&set(self.element, attribute, text.into()), &looking)?;
        let held = answers.read_back();
        // An empty field can report its placeholder as its value, before the text and after a clearing.
        let judge = |held: &Value| match entry.arrival(held) {
            _ if appends && *held == text && !before.is_empty() => Arrival::Exact,
            Arrival::Different if text.is_empty() => Arrival::Unreadable,
            arrival => arrival,
        };
        let arrival = held.as_ref().map_or(Arrival::Unreadable, judge);
        Ok(Entered {
            via: Via::Keys,
            arrival,
            same: held.is_some(),
            after: None,
        })
    }

    fn select_old_text(&self, entry: &Entry) -> Vec<Op> {
        let select_all = entry
            .inserting
            .is_none()
            .then(|| Chord::new(&[Modifier::Cmd], "a"));
        let delete =
            (entry.clear_first || entry.text.is_empty()).then(|| Chord::new(&[], "delete"));
        let chords = select_all.into_iter().chain(delete);
        chords.map(|chord| chord.press(self.receiver())).collect()
    }

    fn type_or_paste(&self, entry: &Entry) -> Result<Entered> {
        // As keys, a line break would submit the text and a tab would leave the field.
        let typeable = !entry.text.chars().any(is_key);
        let is_secret = self.element.nature == ElementKind::SecureField;
        if !typeable || (entry.text.chars().count() > LONGEST_TYPED && !is_secret) {
            return self.paste(entry);
        }
        match self.type_keys(entry) {
            // A password that keys could spell does not go to the clipboard unasked.
            Err(error) if error.cause == Some(FailureKind::InputMethod) && !is_secret => {
                self.paste(entry)
            }
            typed => typed,
        }
    }

    fn type_keys(&self, entry: &Entry) -> Result<Entered> {
        let looking = [self.looking(), vec![Op::Apps]].concat();
        let mut last = None;
        let typing = Typing {
            text: entry.text.into(),
            delay_ms: 0,
            receiver: self.receiver(),
        };
        type_text(self.session, &typing, |piece, is_first| {
            last = Some(match is_first {
                true => self.send(
                    &[self.select_old_text(entry), vec![piece]].concat(),
                    &looking,
                ),
                // Focusing again could select what has been typed so far.
                false => (self.session)
                    .gate
                    .act(&self.element.afterwards().then(ENABLED, [piece]), &looking),
            }?);
            Ok(())
        })?;
        let mut answers =
            last.map_or_else(|| self.send(&self.select_old_text(entry), &looking), Ok)?;
        let apps = answers.take::<Apps>().unwrap_or_default();
        let mut entered = self.await_arrival(Via::Keys, entry, answers)?;
        note_secure_input(self.session, &apps);
        entered.same &= !apps.secure_input;
        entered.after = None;
        Ok(entered)
    }

    /// The answers hold the field's value and the clipboard. Waiting for the app to come forward
    /// lets other agents act, so it must be over before the clipboard is borrowed.
    fn save_clipboard(&self) -> Result<(Apps, Answers)> {
        let reads = [get("AXValue"), Op::ClipboardSave, Op::Apps];
        let saving = self.element.then(ENABLED, reads);
        self.session.gate.take_turn()?;
        let mut saved = self.session.gate.prepare(&saving)?;
        let apps: Apps = saved.take()?;
        note_secure_input(self.session, &apps);
        if apps::front_pid(&apps) != Some(self.element.pid()) {
            Front::from(self.element).raise(self.session)?;
            saved = self.session.gate.prepare(&saving)?;
        }
        Ok((apps, saved))
    }

    fn paste(&self, entry: &Entry) -> Result<Entered> {
        if entry.text.is_empty() {
            return self.type_keys(entry);
        }
        let (apps, mut saved) = self.save_clipboard()?;
        let already_there =
            Arrival::of(&saved.take()?, entry.inserting.unwrap_or(entry.text), None)
                != Arrival::Different;
        let _clipboard = Borrowed::new(self.session, saved.take()?, entry.text)?;
        let mut keys = self.select_old_text(entry);
        keys.push(Chord::new(&[Modifier::Cmd], "v").press(self.receiver()));
        let pasted = self.send(&keys, &self.looking());
        let entered = pasted.and_then(|answers| self.await_arrival(Via::Paste, entry, answers));
        // An app that reads the clipboard late would paste what we put back.
        let landed = entered
            .as_ref()
            .is_ok_and(|e| e.arrival != Arrival::Unreadable);
        if (!landed || already_there) && !self.session.gate.delivery().may_repeat() {
            let clock = &self.session.clock;
            clock.uninterrupted(|| clock.sleep(BLIND_PASTE_MS))?;
        }
        entered.map(|entered| Entered {
            after: None,
            same: entered.same && !apps.secure_input,
            ..entered
        })
    }

    /// Apps take their time to show a text, so one short read proves nothing.
    fn await_arrival(&self, via: Via, entry: &Entry, mut answers: Answers) -> Result<Entered> {
        let same = answers.take().unwrap_or(false);
        let first = answers.take::<Value>().unwrap_or_default();
        let mut entered = Entered {
            via,
            arrival: entry.arrival(&first),
            same,
            after: Some(answers),
        };
        if self.element.nature == ElementKind::SecureField {
            entered.arrival = Arrival::Unreadable;
        }
        if entered.arrival == Arrival::Exact || self.element.nature == ElementKind::SecureField {
            return Ok(entered);
        }
        entered.after = None;
        let reading = self
            .element
            .afterwards()
            .then(Needs::default(), [get("AXValue"), Op::Recheck]);
        let mut altered_reads = 0;
        let timing = match via {
            Via::Paste => PASTE_ARRIVAL,
            Via::Value | Via::Keys => ARRIVAL,
        };
        let waited = wait::poll(self.session, timing, || {
            entered.arrival = Arrival::Unreadable;
            let mut answers = match self.session.gate.call(&reading) {
                // Typing has moved it, so only a new read can find it.
                Err(error) if error.cause == Some(FailureKind::Stale) => {
                    entered.same = false;
                    return Ok(Some(()));
                }
                answers => answers?,
            };
            entered.arrival = entry.arrival(&answers.take()?);
            entered.same &= answers.take::<bool>()?;
            altered_reads += u32::from(matches!(
                entered.arrival,
                Arrival::Reformatted | Arrival::Extended
            ));
            Ok((entered.arrival == Arrival::Exact || altered_reads > 6).then_some(()))
        });
        match waited {
            Err(error) if error.code == Code::Interrupted => Err(error),
            _ => Ok(entered),
        }
    }
}
