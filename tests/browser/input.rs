//! What the product sends reaches the page, by the page's own account.

use super::*;

on_routes! { [hammerspoon, jxa]
    #[ignore = "needs Chromium"]
    fn keys_writes_and_the_clipboard_reach_a_field(route) {
        let mac = showing(route, "<input id=a aria-label=First value=old><input id=b aria-label=Second type=password>
            <div id=c aria-label=Third contenteditable></div><input id=d aria-label=Level type=range>
            <script>keys = []; onkeydown = (event) => event.isTrusted && keys.push(event.key)</script>");
        mac.run("fill First --text 'né 😀' --no-changes").text();
        assert_eq!(page(&mac, "a.value"), "né 😀");
        mac.run("press cmd+left right cmd+shift+right cmd+c tab --no-changes").text();
        wait_until(|| mac.clipboard().as_deref() == Some("é 😀"));
        assert_eq!(page(&mac, "keys.slice(-2)"), json!(["c", "Tab"]));

        mac.run("input type --text hunter2").text();
        assert_eq!(page(&mac, "b.value"), "hunter2");
        assert!(!json!(mac.events()).to_string().contains("hunter2"));

        mac.run("fill Third --text pasted --via paste --no-changes").text();
        assert_eq!(page(&mac, "c.textContent"), "pasted");
        assert_eq!(mac.clipboard().as_deref(), Some("é 😀"));

        mac.run("ax attr set --role AXSlider --name AXValue --value 20 --value-type number").text();
        mac.run("ax action perform --role AXSlider --name AXIncrement").text();
        assert_eq!(page(&mac, "d.value"), "21");
    }

    #[ignore = "needs Chromium"]
    fn the_pointer_and_the_wheel_reach_what_is_under_them(route) {
        let mac = showing(route, "<body style='height: 3000px; padding-top: 400px'><script>seen = []</script>
            <button ondblclick='seen.push(`double ${event.isTrusted}`)'>Twice</button>
            <button onmouseenter='seen.push(`hover`)'>Near</button>
            <button oncontextmenu='seen.push(`menu`); return false'>Own</button>
            <p><button draggable=true>Card</button>
            <p><button ondragover='return false' ondrop='seen.push(`drop`)'>Bin</button>");
        page(&mac, "scrollTo(0, 300)");
        for line in ["click Twice --count 2", "hover Near", "right-click Own --pointer", "drag Card --to Bin"] {
            mac.run(&format!("{line} --no-changes")).text();
        }
        comes_true(&mac, "seen.includes('drop')");
        assert_eq!(page(&mac, "[...new Set(seen)]"), json!(["double true", "hover", "menu", "drop"]));
        assert!(!mac.run("snapshot").text().contains("Inspect"));
        mac.run("scroll down --no-changes").text();
        comes_true(&mac, "scrollY > 300");
        mac.run("input click --x 900 --y 500 --button right").text();
        assert!(mac.run("snapshot").text().contains("Inspect"));
    }

    #[ignore = "needs Chromium"]
    fn a_select_and_a_dialog_are_the_browsers_own(route) {
        let mac = showing(route, "<select id=size aria-label=Size onchange='answer = prompt(`Why {now}?`, `x`)'>
            <option>Small<option disabled>Huge<option>Large</select>");
        mac.run("click Size --pointer").text();
        assert_holds(mac.run("snapshot").text(), &["[menu-item] \"Huge\" [disabled]"]);
        mac.run("click Large").text();
        mac.run("wait --text 'Why {now}?'").text();
        mac.run("input type --text yz").text();
        mac.run("click OK").text();
        assert_eq!(page(&mac, "[size.value, answer]"), json!(["Large", "xyz"]));
    }
}

#[test]
#[ignore = "needs Chromium"]
fn a_press_is_counted_journalled_and_leaves_the_old_page_behind() {
    let mac = showing(Route::Jxa, "<title>First</title><a href=next.html>Next</a>");
    std::fs::write(
        mac.path("next.html"),
        "<title>Second</title><a href=#>Next</a>",
    )
    .unwrap();
    let link = |mac: &Mac| mac.inspect(|desktop| desktop.find(json!({"role": "AXLink"})).unwrap());
    let before = link(&mac);
    let (_, calls) = mac.ax_calls_of(|| mac.run("click Next").text().to_owned());
    assert!(calls > 0);
    assert_has(
        &mac.events()[0],
        json!({"kind": "action", "name": "AXPress", "label": "Next", "app": "Google Chrome"}),
    );
    mac.run("wait --window Second").text();
    assert_ne!(link(&mac), before);
    mac.run("click Back").text();
    comes_true(&mac, "document.title === 'First'");
}

#[test]
#[ignore = "needs Chromium"]
fn a_capture_shows_the_pages_pixels_at_the_displays_scale() {
    let retina = json!({"extends": "basic", "machine": {"displays": [{"frame": [0, 0, 1600, 1000], "scale": 2}]}});
    let mac = show_on(
        Mac::new(Route::Jxa, retina),
        "<body style='background: rgb(10, 200, 30)'>",
    );
    mac.run("observe screenshot --active-window --path shot.png")
        .text();
    let picture = image::open(mac.path("shot.png")).unwrap().into_rgb8();
    assert_eq!(picture.dimensions(), (2560, 1736));
    assert_eq!(picture.get_pixel(2500, 1700).0, [10, 200, 30]);
}
