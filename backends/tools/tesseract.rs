//! The `tesseract` backend: text recognition where Apple's Vision is absent or fails.

use super::Tool;
use crate::backends::contract::{Capability, Failure, Frame, Op, Output, Request, TextRun};
use crate::backends::system::process::Cancel;
use crate::backends::{Backend, reply};

pub const PROGRAM: &str = "tesseract";
/// Icons score over 90 and real words as little as 60, so this only drops noise.
const LEAST_CONFIDENCE: f64 = 20.0;

pub struct Tesseract;

impl Backend for Tesseract {
    fn name(&self) -> &str {
        PROGRAM
    }

    fn call(&self, request: &Request, cancel: &Cancel) -> Result<Vec<Output>, Failure> {
        let tool = Tool {
            program: PROGRAM,
            install: "Run `brew install tesseract`.",
            request,
            cancel,
        };
        let jobs = tool.plan(|op| match op {
            Op::Hello => Some(None),
            Op::Recognize { path } => Some(Some(path.as_str())),
            _ => None,
        })?;
        tool.serve(jobs, |path| {
            let Some(path) = path else {
                return tool.hello(&[Capability::Ocr]).map(Output::Hello);
            };
            // Mode 11 looks for scattered text, which is what a window has.
            let finished = tool.run(&[path, "stdout", "--psm", "11", "tsv"], Vec::new())?;
            let hint = "Check that `tesseract --list-langs` has eng, or reinstall it.";
            if !finished.status.success() {
                return Err(tool.failed(&finished).hint(hint));
            }
            let runs = runs(&String::from_utf8_lossy(&finished.stdout));
            runs.map(Output::Texts)
                .ok_or_else(|| reply::malformed(PROGRAM, "it describes no page").hint(hint))
        })
    }
}

/// Joins the words of each line, except across a gap as wide as the text is high.
fn runs(tsv: &str) -> Option<Vec<TextRun>> {
    let mut rows = tsv.lines().filter_map(|line| {
        let (numbers, text) = line.rsplit_once('\t')?;
        let numbers: Vec<f64> = numbers
            .split('\t')
            .map(str::parse)
            .collect::<Result<_, _>>()
            .ok()?;
        let [
            level,
            _,
            block,
            paragraph,
            line,
            _,
            x,
            y,
            width,
            height,
            confidence,
        ] = numbers[..]
        else {
            return None;
        };
        Some((
            level,
            [block, paragraph, line],
            Frame {
                x,
                y,
                width,
                height,
            },
            confidence,
            text.trim(),
        ))
    });
    let (.., page, _, _) = rows
        .next()
        .filter(|(level, _, page, ..)| *level == 1.0 && !page.is_empty())?;
    let (mut runs, mut last_line): (Vec<TextRun>, _) = (Vec::new(), None);
    for (_, line, frame, confidence, text) in rows.filter(|row| row.0 == 5.0) {
        let reads_on = |run: &&mut TextRun| {
            last_line == Some(line)
                && frame.x - run.frame.right() < run.frame.height.max(frame.height)
        };
        let is_symbol = !text.chars().any(char::is_alphanumeric);
        match runs.last_mut().filter(reads_on) {
            _ if confidence < LEAST_CONFIDENCE => continue,
            Some(run) => {
                let (top, bottom) = (
                    run.frame.y.min(frame.y),
                    run.frame.bottom().max(frame.bottom()),
                );
                run.frame = Frame {
                    y: top,
                    width: frame.right() - run.frame.x,
                    height: bottom - top,
                    ..run.frame
                };
                run.text.extend([" ", text]);
            }
            None if is_symbol => continue,
            None => runs.push(TextRun {
                text: text.into(),
                frame,
            }),
        }
        last_line = Some(line);
    }
    for TextRun { frame: f, .. } in &mut runs {
        *f = Frame {
            x: f.x / page.width,
            y: f.y / page.height,
            width: f.width / page.width,
            height: f.height / page.height,
        };
    }
    Some(runs)
}
