//! How a scenario file is read, and what a flawed one gets.

use super::*;

const RUN: &str = "scenario run --file job.json";

#[test]
fn a_file_reads_alike_however_it_was_saved() {
    let text = "{\"steps\": [{\"id\": 7, \"args\": [\"ax\", \"type\", \"--title-contains\", \"Name\",\r\n\
                \"--enabled\", true, \"--nth\", 1, \"--text\", 1.50]}], \"note\": \"é \\\" 2\"}\r\n";
    let marked = format!("\u{feff}{text}");
    let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect();
    let saved: [Vec<u8>; 5] = [
        text.into(),
        marked.clone().into(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(text, u16::to_le_bytes),
    ];
    for bytes in saved {
        let mac = Mac::new(Route::Fixture, form());
        fs::write(mac.path("job.json"), bytes).unwrap();
        assert_eq!(mac.result(RUN)["steps"][0]["step_id"], "7");
        assert_eq!(mac.stored_text(json!({"label": "Name"})), "1.50");
    }
}

#[test]
fn a_flawed_file_names_the_place_and_the_cause() {
    let mac = Mac::new(Route::Fixture, form());
    let many = json!({"steps": vec![json!({"args": ["apps", "list"]}); 10_001]}).to_string();
    let (deep, large) = ("[".repeat(65), " ".repeat((8 << 20) + 1));
    let flaws: [(&str, &[&str]); 13] = [
        ("", &["not valid json", "empty"]),
        (
            "{\"steps\":\n [1, 2,]}",
            &["not valid json", "line 2 column 8"],
        ),
        ("{\n  // first\n}", &["line 2", "no comments"]),
        ("```json\n{}\n```", &["line 1", "Markdown fence"]),
        (
            r#"{"steps": [{"args": ["apps list"]}]}"#,
            &["steps[0].args", "each word"],
        ),
        ("{}", &["missing field `steps`"]),
        (r#"{"steps": []}"#, &["steps", "0 steps"]),
        (r#"{"steps": [{"args": []}]}"#, &["steps[0].args", "empty"]),
        (r#"{"steps": [{"argv": ["a"]}]}"#, &["steps[0]", "`args`"]),
        (
            r#"{"steps": [{"args": ["a", null]}]}"#,
            &["steps[0].args[1]"],
        ),
        (&many, &["10001 steps"]),
        (&deep, &["64 levels"]),
        (&large, &["larger than the limit"]),
    ];
    for (content, fragments) in flaws {
        fs::write(mac.path("job.json"), content).unwrap();
        let error = mac.error(RUN);
        let signs = [&error["category"], &error["operation"]];
        assert_eq!(signs, ["usage", "scenario.run"]);
        let message = error["message"].as_str().unwrap();
        assert_holds(message, &[&["job.json"], fragments].concat());
    }
    let absent = mac.run("scenario run --file absent.json");
    assert_holds(absent.failure(1), &["absent.json", "failed to read"]);
}

#[test]
fn a_piped_file_is_read_once_even_under_a_key() {
    let mac = Mac::new(Route::Fixture, form());
    write_job(&mac, &[SEND]);
    let args = [
        "scenario",
        "run",
        "--file=/dev/stdin",
        "--idempotency-key=k",
    ];
    let job = fs::read(mac.path("job.json")).unwrap();
    mac.run_with_stdin(&args, job).text();
    assert_eq!(mac.journal(), [SENT]);
}

#[test]
fn a_misspelt_role_in_a_desktop_file_stops_the_run_before_its_first_step() {
    for role in ["AXWINDOW", "axwindow", " AXWindow", "AXWindow."] {
        let desktop = json!({"app": {"name": "Form"}, "root": {"role": role}});
        let mac = Mac::new(Route::Fixture, desktop);
        write_job(&mac, &["wait sleep --ms 1"]);
        assert_holds(mac.run(RUN).failure(2), &["desktop.json", "root", "`role`"]);
    }
}
