//! The log as one page, with no script and no outside resource.

use super::{command_line, subject, time};
use crate::dispatch::log::Entry;
use crate::text::markup;

const HEAD: &str = r#"<!doctype html>
<html lang="en"><meta charset="utf-8"><title>What macos-agent did</title>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width">
<style>
:root { color-scheme: light dark; font: 15px/1.4 system-ui, sans-serif }
body { max-width: 72rem; margin: 2rem auto; padding: 0 1rem }
table { width: 100%; border-collapse: collapse }
th, td { padding: .45rem .6rem; border-bottom: 1px solid #8884; text-align: left; vertical-align: top; white-space: nowrap }
th { position: sticky; top: 0; background: Canvas }
td.what { width: 100%; white-space: normal; overflow-wrap: anywhere }
pre { margin: .3rem 0; white-space: pre-wrap }
tr { scroll-margin-top: 3rem }
tr.problem { background: #e5484d22 }
</style>
<h1>What macos-agent did</h1>
"#;

fn row(number: usize, entry: &Entry) -> String {
    let class = if entry.ok { "" } else { " class=problem" };
    let took = entry
        .elapsed_ms
        .map_or("cut off".into(), |ms| format!("{ms} ms"));
    let error = entry
        .error
        .iter()
        .map(|error| format!("<div><b>{}</b></div>", markup(error)));
    let lines = Vec::from_iter(entry.changes.iter().map(|line| markup(line))).join("\n");
    let changes = (!lines.is_empty()).then(|| {
        format!(
            "<details><summary>Changes: {}</summary><pre>{lines}</pre></details>",
            entry.changes.len()
        )
    });
    let [command, subject, delivery] = [
        command_line(entry),
        subject(entry),
        entry.delivery.replace('_', " "),
    ]
    .map(|text| markup(&text));
    let more = String::from_iter(error.chain(changes));
    format!(
        "<tr id=step{number}{class}><td>{number}<td>{}<td class=what><code>{command}</code><div>{subject}</div>{more}<td>{delivery}<td>{took}\n",
        time(entry)
    )
}

pub fn html(entries: &[Entry]) -> String {
    let numbered = || (1..).zip(entries);
    let problems = numbered().filter(|(_, entry)| !entry.ok);
    let links =
        Vec::from_iter(problems.map(|(number, _)| format!("<a href=#step{number}>{number}</a>")));
    let problems = if links.is_empty() {
        "none".into()
    } else {
        links.join(", ")
    };
    let rows = String::from_iter(numbered().map(|(number, entry)| row(number, entry)));
    let table =
        format!("<table><tr><th>Step<th>Time (UTC)<th>Action<th>Delivery<th>Took\n{rows}</table>");
    format!(
        "{HEAD}<p>Steps: {}. Failed, refused or cut off: {problems}.</p>\n{table}\n",
        entries.len()
    )
}
