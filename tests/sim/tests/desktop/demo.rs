//! Each job of the practice desktop can be done, whatever the seed, and leaves a state that shows it.

use super::*;

/// Runs a job without a seed and with three, on a desktop that has been stored and loaded.
fn on_demo(app: &str, job: impl Fn(&mut Mac)) {
    for seed in [None, Some(1), Some(7), Some(99)] {
        let mut mac = Mac::new(json!({"extends": "demo", "seed": seed}));
        mac.reload();
        mac.bring(app);
        job(&mut mac);
    }
}

fn item(app: &str, label: &str) -> Json {
    json!({"app": app, "role": "AXMenuItem", "label": label})
}

#[test]
fn basic_has_the_windows_of_test_mode() {
    let desktop = Desktop::load("basic").unwrap();
    let windows = desktop.window_list(Holder::Host).into_iter();
    let listed: Vec<_> = windows
        .map(|window| (window.id, window.pid, window.title.unwrap(), window.frame))
        .collect();
    assert_eq!(
        listed,
        [
            (
                100,
                111,
                "Inbox".to_owned(),
                Rect::new(0.0, 0.0, 1200.0, 800.0)
            ),
            (
                101,
                111,
                "Docs".to_owned(),
                Rect::new(40.0, 40.0, 1100.0, 760.0)
            ),
            (
                200,
                222,
                "Finder".to_owned(),
                Rect::new(80.0, 80.0, 900.0, 600.0)
            ),
        ]
    );
    assert!(!desktop.is_dirty() && desktop.events().is_empty());
}

#[test]
fn a_file_is_renamed() {
    on_demo("Finder", |mac| {
        mac.click("draft.txt");
        mac.key("return");
        mac.type_in("final.txt");
        assert_eq!(mac.text("final.txt", "AXFilename"), "draft.txt");
        mac.key("return");
        assert_eq!(mac.text("final.txt", "AXFilename"), "final.txt");
    });
}

#[test]
fn a_document_is_saved_over_another() {
    on_demo("TextEdit", |mac| {
        let path = "/Users/demo/Documents/Reports/notes.txt";
        mac.type_in("New {self} notes");
        mac.key("cmd+s");
        mac.wait(200);
        mac.type_in("notes.txt");
        mac.key("cmd+shift+g");
        mac.type_in("/Users/demo/Documents/Reports/");
        mac.key("return");
        mac.wait(200);
        assert_eq!(mac.all(json!({"role": "AXSheet"})).len(), 1);
        assert_eq!(mac.text("#where", "AXValue"), "Reports");
        mac.click("Save");
        mac.wait(200);
        assert_eq!(mac.file(path), Some("Last week's notes"));
        mac.click("Replace");
        assert_eq!(mac.file(path), Some("New {self} notes"));
        assert_eq!(mac.all(json!({"role": "AXSheet"})), []);
    });
}

#[test]
fn a_switch_is_reached_through_lazy_rows() {
    on_demo("System Settings", |mac| {
        let area = mac.frame(mac.one(json!({"app": "System Settings", "role": "AXScrollArea"})));
        assert_eq!(
            mac.all(json!({"app": "System Settings", "role": "AXRow"}))
                .len(),
            25
        );
        for _ in 0..30 {
            if mac
                .all("Zoom")
                .iter()
                .any(|id| area.contains(mac.frame(*id).center()))
            {
                break;
            }
            mac.wheel(area.center(), 480.0);
            mac.wait(100);
        }
        mac.click(in_row("AXCheckBox", "Zoom"));
        let switches = mac.all(json!({"subrole": "AXSwitch"})).into_iter();
        let on: Vec<_> = switches
            .filter(|id| mac.peek(*id, "AXValue").unwrap().is_on())
            .collect();
        assert_eq!(on, [mac.one(in_row("AXCheckBox", "Zoom"))]);
    });
}

#[test]
fn a_message_is_sent_from_a_tree_that_starts_bare() {
    on_demo("Chatter", |mac| {
        assert_eq!(
            mac.set(json!({"app": "Chatter"}), "AXManualAccessibility", true),
            Err(AxError::AttributeUnsupported)
        );
        assert_eq!(mac.all("Message"), []);
        mac.wait(750);
        mac.click("Message");
        mac.type_in("你好 👋");
        mac.key("shift+return");
        mac.type_in("bye");
        mac.key("return");
        assert_eq!(
            mac.text(json!({"identifier": "sent"}), "AXValue"),
            "你好 👋\nbye"
        );
    });
}

#[test]
fn the_form_takes_keys_and_not_writes() {
    on_demo("Safari", |mac| {
        let fields = ["#Name", "#Email", "#Company", "#City", "#Password"];
        fields
            .iter()
            .for_each(|field| mac.set(*field, "AXValue", "x").unwrap());
        mac.press("Create Account");
        assert_eq!(mac.file("/srv/signup"), None);
        mac.click("#Name");
        for text in ["Ada", "a@example.com", "Acme", "Oslo", "hunter2"] {
            mac.type_in(text);
            mac.key("tab");
        }
        mac.key("return");
        mac.wait(200);
        assert_eq!(
            mac.file("/srv/signup"),
            Some("Ada|a@example.com|Acme|Oslo|•••••••")
        );
        assert_eq!(mac.text("#outcome", "AXValue"), "Welcome, Ada");
    });
}

#[test]
fn a_tag_is_picked_from_a_context_submenu() {
    on_demo("Finder", |mac| {
        let at = mac.center("invoice.pdf");
        mac.click_at(at, Button::Right);
        mac.click(item("Finder", "Tags"));
        mac.click(item("Finder", "Green"));
        assert_eq!(
            mac.one("Green"),
            mac.one(
                json!({"name": "tag", "in": {"role": "AXRow", "has": {"label": "invoice.pdf"}}})
            )
        );
    });
}

#[test]
fn a_notification_arrives_and_is_dismissed() {
    on_demo("Reminders", |mac| {
        mac.click("Remind Me");
        mac.wait(4500);
        let alert = json!({"subrole": "AXNotificationCenterAlert"});
        assert_eq!(
            mac.text(alert.clone(), "AXDescription"),
            "Reminders, Stand-up, Room 4 at 10:00"
        );
        mac.act(alert.clone(), "Name:Close\nTarget:0x0\nSelector:(null)")
            .result
            .unwrap();
        assert_eq!(mac.all(alert), []);
        mac.wait(10_000);
        assert_eq!(mac.all("Notification Center"), []);
    });
}

#[test]
fn an_option_is_chosen() {
    on_demo("System Settings", |mac| {
        mac.press("Immediately");
        mac.press("After 5 minutes");
        assert_eq!(
            mac.text(
                json!({"app": "System Settings", "role": "AXPopUpButton"}),
                "AXValue"
            ),
            "After 5 minutes"
        );
    });
}

#[test]
fn an_export_ends_in_done_or_error() {
    on_demo("Preview", |mac| {
        let status = json!({"app": "Preview", "name": "status"});
        for (format, outcome) in [("PDF…", "Done"), ("TIFF…", "Error: the disk is full")] {
            mac.click(json!({"app": "Preview", "label": "File"}));
            mac.click("Export");
            mac.click(format);
            assert_eq!(mac.text(status.clone(), "AXValue"), "Exporting…");
            mac.wait(1400);
            assert_eq!(mac.text(status.clone(), "AXValue"), outcome);
        }
    });
}

#[test]
fn text_is_copied_across_apps_and_a_file_is_dragged() {
    on_demo("Notes", |mac| {
        mac.key("cmd+a");
        mac.press(item("Notes", "Copy"));
        mac.bring("Reminders");
        mac.click("New Reminder");
        mac.key("cmd+v");
        assert_eq!(mac.text("New Reminder", "AXValue"), "Booking code QX7-204");
        mac.bring("Finder");
        let (from, to) = (mac.center("budget.csv"), mac.center("Archive"));
        mac.mouse(MouseAction::Down(Button::Left), from);
        for step in 1..=5 {
            mac.wait(100);
            let y = to.y + f64::from(5 - step);
            mac.mouse(
                MouseAction::Drag(Button::Left),
                macos_agent_sim::desktop::Point { y, ..to },
            );
        }
        mac.wait(400);
        mac.mouse(MouseAction::Up(Button::Left), to);
        assert!(
            mac.file("/Users/demo/Documents/Archive/budget.csv")
                .is_some()
        );
        assert_eq!(mac.all("budget.csv"), []);
    });
}

#[test]
fn the_profile_points_reach_their_controls() {
    on_demo("Arc", |mac| {
        let click = |mac: &mut Mac, x, y| {
            mac.click_at(Point { x, y }, Button::Left);
            let event = mac.of_kind("click").pop().unwrap();
            event
                .label
                .clone()
                .or(event.row.clone())
                .unwrap_or_default()
        };
        assert_eq!(
            [460.0, 960.0, 1460.0].map(|x| click(mac, x, 360.0)),
            ["Rain", "Trains", "Bread"]
        );
        assert_eq!(click(mac, 960.0, 420.0), "Video player");
        mac.key("space");
        assert_eq!(
            mac.text(json!({"app": "Arc", "name": "play"}), "AXTitle"),
            "Play"
        );
        mac.bring("Spotify");
        let points = [(220.0, 112.0), (760.0, 330.0), (960.0, 1330.0)];
        assert_eq!(
            points.map(|(x, y)| click(mac, x, y)),
            ["Search", "Morning Loop", "Pause"]
        );
        mac.bring("Finder");
        click(mac, 640.0, 220.0);
        mac.key("cmd+shift+h");
        assert_eq!(
            mac.text(json!({"identifier": "FinderWindow"}), "AXTitle"),
            "demo"
        );
    });
}

#[test]
fn the_dock_launches_a_clock_that_never_settles() {
    on_demo("Terminal", |mac| {
        mac.click(json!({"app": "Dock", "label": "Clock"}));
        assert_eq!(
            (mac.front(), mac.all("Stopwatch")),
            ("Clock".to_owned(), Vec::new())
        );
        mac.wait(500);
        let first = mac.text("#time", "AXValue");
        mac.wait(86_400_000);
        assert_ne!(mac.text("#time", "AXValue"), first);
        mac.key("cmd+q");
        mac.wait(100);
        assert_eq!(
            (mac.front(), mac.next_due_ms()),
            ("Terminal".to_owned(), None)
        );
    });
}

#[test]
fn a_seed_decides_the_order_of_rows() {
    let order = |seed| Mac::new(json!({"extends": "demo", "seed": seed})).all("#file-name");
    assert_eq!(order(7), order(7));
    assert_ne!(order(7), order(8));
}
