//! `profile init` and `profile validate`.

use super::*;

const VALIDATE: &str = "profile validate --file p.json";

#[test]
fn what_init_writes_is_valid() {
    let mac = Mac::new(Route::Auto, form());
    let init = "profile init --name mine --path new/p.json";
    assert_eq!(mac.result(&format!("--dry-run {init}"))["written"], false);
    assert!(!mac.path("new").exists());

    assert_eq!(mac.run(init).text(), "new/p.json\n");
    let profile = read_json(mac.path("new/p.json"));
    assert_eq!(profile["profile_name"], "mine");
    assert_eq!(
        profile["spotify"]["play_toggle"],
        json!({"x": 960, "y": 1330})
    );
    let checked = mac.run("profile validate --file new/p.json");
    assert_eq!(
        checked.text(),
        "profile.validate\tfile=new/p.json\tvalid=true\n"
    );

    let path = mac.result("profile init")["path"].take();
    let path = Path::new(path.as_str().unwrap());
    assert_eq!(path.parent().unwrap(), mac.home().join("out"));
    assert_eq!(read_json(path)["profile_name"], "default-1440p");
    assert_holds(
        mac.run("profile init --path new").failure(1),
        &["not a regular file"],
    );
}

#[test]
fn every_problem_comes_in_one_message_with_its_key_path() {
    let mac = Mac::new(Route::Auto, form());
    mac.run("profile init --path p.json").text();
    let mut profile = read_json(mac.path("p.json"));
    profile["extra"] = true.into();
    profile["profile_name"] = " ".into();
    profile["arc"]["video_tiles"] = json!([{"x": 10_001, "y": 10_000}, {"x": 0, "y": -1}]);
    profile["spotify"]["search_box"] = "here".into();
    profile["spotify"]["play_toggle"]["x"] = 1.5.into();
    profile["finder"]["window_focus"] = json!({"x": 1});
    fs::write(mac.path("p.json"), profile.to_string()).unwrap();

    let error = mac.error(VALIDATE);
    assert_eq!(
        [&error["category"], &error["operation"]],
        ["usage", "profile.validate"]
    );
    let problems = error["message"].as_str().unwrap().strip_prefix("p.json: ");
    let paths = problems
        .unwrap()
        .split("; ")
        .flat_map(|p| p.split(' ').next());
    let expected = [
        "profile_name",
        "arc.video_tiles[0].x",
        "arc.video_tiles[1].y",
        "arc.video_tiles",
        "spotify.search_box",
        "spotify.play_toggle.x",
        "finder.window_focus.y",
    ];
    assert_eq!(Vec::from_iter(paths), expected);
}

#[test]
fn a_missing_file_and_a_malformed_one_are_told_apart() {
    let mac = Mac::new(Route::Auto, form());
    assert_holds(mac.run(VALIDATE).failure(1), &["failed to read"]);
    fs::write(mac.path("p.json"), "{\n,").unwrap();
    assert_holds(mac.run(VALIDATE).failure(2), &["not valid json", "line 2"]);
    fs::write(mac.path("p.json"), "[]").unwrap();
    assert_holds(mac.run(VALIDATE).failure(2), &["must be an object"]);
}
