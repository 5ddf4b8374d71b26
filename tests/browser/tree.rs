//! The tree that a page has on a Mac. The pages are synthetic; each expected shape is that of the Chromium
//! expectation named beside it, from `content/test/data/accessibility/`.

use super::*;
use macos_agent_sim::desktop::{Desktop, ElementId, Value};

fn outline(desktop: &Desktop, id: ElementId) -> String {
    let mut words = Vec::new();
    for name in ["AXRole", "AXSubrole", "AXTitle", "AXDescription", "AXValue"] {
        match desktop.peek(id, name) {
            Some(Value::Text(text)) if text.starts_with("AX") => words.push(text),
            Some(value) if value != "".into() => words.push(format!("{name}={}", json!(value))),
            _ => {}
        }
    }
    let children = desktop.peek(id, "AXChildren").unwrap().elements();
    let children: Vec<_> = children.iter().map(|id| outline(desktop, *id)).collect();
    if !children.is_empty() {
        words.push(format!("({})", children.join(", ")));
    }
    words.join(" ").replace('"', "'")
}

fn frame(mac: &Mac, label: &str) -> [i64; 4] {
    let frame = mac.attribute(json!({"label": label, "nth": 1}), "AXFrame");
    ["x", "y", "w", "h"].map(|side| frame[side].as_f64().unwrap() as i64)
}

#[test]
#[ignore = "needs Chromium"]
fn elements_have_the_shapes_of_chromiums_mac_expectations() {
    let mac = showing(Route::Jxa, "<main></main>");
    let cell = |text| format!("AXCell (AXStaticText AXValue='{text}')");
    let table = format!(
        "AXTable (AXRow ({0}), AXRow ({1}), AXColumn ({0}, {1}), AXGroup ({0}))",
        cell("Size"),
        cell("Big")
    );
    for (source, html, expected) in [
        (
            "html/a",
            "<a href=#>Help</a>",
            "AXLink AXDescription='Help' (AXStaticText AXValue='Help')",
        ),
        (
            "html/heading",
            "<h3>News</h3>",
            "AXHeading AXTitle='News' AXValue=3 (AXStaticText AXValue='News')",
        ),
        (
            "html/ul",
            "<ul><li>Tea</ul>",
            "AXList AXContentList (AXGroup (AXListMarker AXValue='• ', AXStaticText AXValue='Tea'))",
        ),
        (
            "html/input-number",
            "<input type=number value=7>",
            "AXIncrementor AXValue=7.0",
        ),
        (
            "html/input-checkbox-label",
            "<label><input type=checkbox>Milk</label>",
            "AXCheckBox AXTitle='Milk' AXValue=0",
        ),
        (
            "html/input-text-name-calc",
            "<input title=Tip><input aria-label=Code><input placeholder=Hint><input id=a><label for=a>City</label>",
            "AXTextField AXDescription='Tip', AXTextField AXDescription='Code', AXTextField, AXTextField AXTitle='City', \
             AXGroup (AXStaticText AXValue='City')",
        ),
        (
            "html/input-date",
            "<input type=date value=2021-03-04>",
            "AXDateField AXValue='2021-03-04' (AXGroup (AXGroup (AXIncrementor AXDescription='Month' AXValue=3.0, \
             AXStaticText AXValue='/', AXIncrementor AXDescription='Day' AXValue=4.0, AXStaticText AXValue='/', \
             AXIncrementor AXDescription='Year' AXValue=2021.0)), AXPopUpButton AXDescription='Show date picker')",
        ),
        (
            "html/select",
            "<select><option>S<option selected>M</select>",
            "AXPopUpButton AXValue='M' (AXMenuItem AXValue='M')",
        ),
        (
            "html/table-simple",
            "<table><tr><th>Size<tr><td>Big</table>",
            &table,
        ),
        (
            "aria/aria-tab",
            "<p role=tablist><b role=tab>One</b></p>",
            "AXTabGroup (AXRadioButton AXTabButton AXTitle='One' AXValue=0)",
        ),
        (
            "aria/aria-menuitem",
            "<p role=menu><b role=menuitem>Cut</b></p>",
            "AXMenu (AXMenuItem AXTitle='Cut')",
        ),
        (
            "aria/aria-tree",
            "<p role=tree><b role=treeitem aria-checked=mixed>Oak</b></p>",
            "AXOutline (AXRow AXOutlineRow AXTitle='Oak' AXValue=2 (AXStaticText AXValue='Oak'))",
        ),
    ] {
        page(
            &mac,
            &format!("document.querySelector('main').innerHTML = {}", json!(html)),
        );
        let shown = mac.inspect(|desktop| {
            outline(
                desktop,
                desktop.find(json!({"subrole": "AXLandmarkMain"})).unwrap()[0],
            )
        });
        assert_eq!(
            shown,
            format!("AXGroup AXLandmarkMain ({expected})"),
            "{source}"
        );
    }
}

#[test]
#[ignore = "needs Chromium"]
fn frames_are_cut_to_what_clips_them_and_cells_are_not() {
    let mac = showing(
        Route::Jxa,
        "<style>body { margin: 0 } button, td { display: block; box-sizing: border-box; width: 50px; height: 60px }</style>
         <div style='height: 100px; overflow: auto'><button>A</button><button>B</button><button>C</button>
           <button style='position: fixed; left: 200px; top: 300px'>Fixed</button>
           <table role=grid cellspacing=0><tr><td aria-label=Cell>x</table></div>
         <iframe style='border: 10px solid; display: block' srcdoc='<body style=margin:0><button style=width:40px;height:30px>In'></iframe>",
    );
    assert_eq!(frame(&mac, "A"), [100, 128, 50, 60]);
    assert_eq!(frame(&mac, "B"), [100, 188, 50, 40]);
    assert_eq!(frame(&mac, "C"), [100, 227, 50, 1]);
    assert_eq!(frame(&mac, "Fixed"), [300, 428, 50, 60]);
    assert_eq!(frame(&mac, "Cell"), [100, 308, 50, 60]);
    assert_eq!(frame(&mac, "In"), [110, 238, 40, 30]);
    assert_eq!(
        mac.count(json!({"app": "Google Chrome", "role": "AXScrollArea"})),
        1
    );
}

#[test]
#[ignore = "needs Chromium"]
fn a_modal_dialog_with_the_focus_hides_the_rest() {
    let html = "<button>Behind</button><div role=dialog aria-modal=true aria-label=Ask><button id=ok>OK</button></div>";
    let mac = showing(Route::Jxa, html);
    assert_eq!(mac.count(json!({"label": "Behind"})), 1);
    page(&mac, "ok.focus()");
    assert_eq!(mac.count(json!({"label": "Behind"})), 0);
    assert_eq!(mac.count(json!({"subrole": "AXApplicationDialog"})), 1);
}

#[test]
#[ignore = "needs Chromium"]
fn observers_hear_what_the_page_does_by_itself() {
    let mac = showing(
        Route::Hammerspoon,
        "<input id=field aria-label=Count><p id=old>Old",
    );
    mac.run("ax session start --session-id page").text();
    mac.run("ax watch start --session-id page --watch-id w --events AXValueChanged,AXUIElementDestroyed").text();
    page(
        &mac,
        "setTimeout(() => { field.value = 1; old.remove() }, 50)",
    );
    let mut heard = String::new();
    wait_until(|| {
        heard += &mac.result("ax watch poll --watch-id w")["events"].to_string();
        heard.contains("AXValueChanged") && heard.contains("AXUIElementDestroyed")
    });
}
