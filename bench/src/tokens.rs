//! What a snapshot costs to read.

use crate::Setup;
use crate::table::{Figure, Table};
use anyhow::{Result, ensure};

const WORK: &str = "`snapshot -i` of all recordings";

/// In the o200k encoding.
pub fn count(text: &str) -> usize {
    let encoding = tiktoken_rs::o200k_base_singleton();
    encoding.encode_ordinary(text).len()
}

pub fn measure(setup: &Setup, table: &mut Table) -> Result<()> {
    if setup.recordings.is_empty() {
        table.lacks_recordings(WORK);
        return Ok(());
    }
    let (mut tokens, mut lines, mut dearest) = (0, 0, 0.0_f64);
    for recording in &setup.recordings {
        let home = tempfile::tempdir()?;
        let mut command = setup.product(home.path());
        command.args(["snapshot", "-i", "--fixture"]).arg(recording);
        let output = command.output()?;
        let stderr = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "{}: {stderr}", recording.display());
        let text = String::from_utf8(output.stdout)?;
        let (its_tokens, its_lines) = (count(&text), text.lines().count());
        dearest = dearest.max(its_tokens as f64 / its_lines as f64);
        tokens += its_tokens;
        lines += its_lines;
    }
    let figures = [
        Figure::count(lines, "lines"),
        Figure::new(tokens as f64 / lines as f64, 1, "tokens a line").at_most(12),
        Figure::new(dearest, 1, "in the dearest recording"),
    ];
    table.row(WORK, &figures);
    Ok(())
}
