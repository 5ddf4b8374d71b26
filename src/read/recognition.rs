//! Adds the text that is recognised in a window's picture to its tree, as elements that are marked so.

use std::io::Write;

use super::capture;
use super::windows::{Listing, WindowQuery};
use crate::backends::contract::{Frame, Node, Op, TextRun};
use crate::error::{Error, Result};
use crate::session::Session;
use crate::text;
use crate::tree::reading::Reading;
use crate::tree::role::RECOGNISED;
use crate::tree::{NodeRef, Tree};
use crate::view::picture::Encoding;

/// The runs of a window, with their frames in screen points.
fn runs(session: &Session, pid: i32, window_id: u32) -> Result<Vec<TextRun>> {
    let listing = Listing::read(session, Some(pid))?;
    let window = listing.find(&WindowQuery {
        window_id: Some(window_id),
        ..WindowQuery::default()
    })?;
    let picture = capture::window(session, &listing, window)?;
    if !picture.is_to_scale() {
        return Err(
            Error::failed("the window was resized while its picture was taken").hint("Try again."),
        );
    }
    // Small text is read better at two pixels a point.
    let png = Encoding::Png.encode(&picture.at_least(2.0))?;
    let written = tempfile::Builder::new()
        .prefix("macos-agent-")
        .suffix(".png")
        .tempfile()
        .and_then(|mut file| file.write_all(&png).map(|()| file));
    let file = written.map_err(|error| {
        Error::failed(format!("cannot write the picture: {error}"))
            .hint("Set TMPDIR to a writable folder.")
    })?;
    let mut runs: Vec<TextRun> = session.gate.ask_aside(Op::Recognize {
        path: file.path().to_string_lossy().into(),
    })?;
    let Frame {
        x,
        y,
        width,
        height,
    } = picture.frame;
    for TextRun { frame: f, .. } in &mut runs {
        *f = Frame {
            x: x + f.x * width,
            y: y + f.y * height,
            width: f.width * width,
            height: f.height * height,
        };
    }
    runs.retain(|run| {
        text::letters(&run.text).chars().count() > 1 || run.text.chars().any(char::is_numeric)
    });
    Ok(runs)
}

/// The deepest element that holds a run, unless an element there says the same or hides its text.
fn holder<'t>(window: NodeRef<'t>, run: &TextRun) -> Option<NodeRef<'t>> {
    let (middle, letters) = (run.frame.middle(), text::letters(&run.text));
    let around = Vec::from_iter(
        window
            .subtree()
            .filter(|el| el.area().is_some_and(|frame| frame.holds(middle))),
    );
    let says_it = |el: &NodeRef| {
        let own = [el.label(), el.value_string()]
            .into_iter()
            .flatten()
            .map(|own| text::letters(&own));
        !el.is_window()
            && (el.is_secure()
                || own
                    .into_iter()
                    .any(|own| own == letters || (el.children == 0 && own.contains(&letters))))
    };
    (!around.iter().any(says_it)).then(|| {
        around
            .into_iter()
            .max_by_key(|el| el.depth())
            .unwrap_or(window)
    })
}

pub fn add_text(session: &Session, reading: Reading) -> Result<Reading> {
    let Some((window, id)) = reading
        .window()
        .and_then(|window| Some((window, window.window_id?)))
    else {
        return Ok(reading);
    };
    let mut read = reading.tree.read.clone();
    for run in runs(session, reading.app.pid, id)? {
        let Some(parent) = holder(window, &run).map(NodeRef::position_in_reply) else {
            continue;
        };
        let index = read.nodes[parent].children;
        read.nodes[parent].children = index.saturating_add(1);
        read.nodes.push(Node {
            parent: Some(parent as u32),
            index,
            role: "AXStaticText".into(),
            subrole: Some(RECOGNISED.into()),
            value: Some(run.text.into()),
            frame: Some(run.frame),
            ..Node::default()
        });
    }
    let paths = Vec::from_iter(reading.roots().map(NodeRef::path));
    let mut tree = Tree::new(read, reading.tree.fields.clone())?;
    tree.has_recognised_text = true;
    let roots = paths
        .iter()
        .filter_map(|path| Some(tree.at_path(path)?.at))
        .collect();
    Ok(Reading {
        tree,
        roots,
        ..reading
    })
}
