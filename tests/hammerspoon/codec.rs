//! The Lua JSON codec and text functions against serde and the standard library.

use mlua::{Function, Lua, Table};
use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value as Json, json};

fn config() -> Config {
    Config {
        cases: 512,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Config::default()
    }
}

struct Codec(Lua);

impl Codec {
    fn new() -> Self {
        let lua = Lua::new();
        let package: Table = lua.globals().get("package").unwrap();
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/lua/?.lua");
        package.set("path", path).unwrap();
        lua.load("json, text = require('json'), require('text')")
            .exec()
            .unwrap();
        Self(lua)
    }

    /// Evaluates an expression of `input`, and parses the JSON text that it gives.
    fn eval(&self, expression: &str, input: &[u8]) -> mlua::Result<Json> {
        let source = format!("local input = ...; return {expression}");
        let function: Function = self.0.load(source).into_function()?;
        let output: String = function.call(self.0.create_string(input)?)?;
        Ok(serde_json::from_str(&output).unwrap())
    }

    fn round_trip(&self, source: &str) -> mlua::Result<Json> {
        self.eval("json.encode(json.decode(input))", source.as_bytes())
    }
}

/// Bytes at the edges of UTF-8's ranges, which uniform ones would seldom line up.
fn awkward_bytes() -> impl Strategy<Value = Vec<u8>> {
    let edges =
        b"\0\n\"\\a\x7f\x80\x8f\x90\x9f\xa0\xbf\xc0\xc2\xdf\xe0\xe1\xed\xef\xf0\xf1\xf4\xf5";
    let byte = prop_oneof![4 => prop::sample::select(&edges[..]), 1 => any::<u8>()];
    vec(byte, 0..24)
}

fn any_text() -> impl Strategy<Value = String> + Clone {
    vec(any::<char>(), 0..12).prop_map(String::from_iter)
}

fn documents() -> impl Strategy<Value = Json> {
    let leaf = prop_oneof![
        Just(Json::Null),
        any::<bool>().prop_map(Json::from),
        any::<i64>().prop_map(Json::from),
        any::<i32>().prop_map(|whole| json!(f64::from(whole) + 0.25)),
        any_text().prop_map(Json::from),
    ];
    leaf.prop_recursive(4, 48, 6, |inner| {
        let member = inner.clone().prop_filter("null", |value| !value.is_null());
        prop_oneof![
            vec(inner, 0..6).prop_map(Json::from),
            btree_map(any_text(), member, 0..6).prop_map(Json::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_document_survives_decoding_and_encoding(document in documents()) {
        let codec = Codec::new();
        for source in [document.to_string(), format!("{document:#}")] {
            prop_assert_eq!(&codec.round_trip(&source).unwrap(), &document);
        }
    }

    #[test]
    fn escaped_units_decode_to_their_characters(text in any_text()) {
        let escaped: String = text.encode_utf16().map(|unit| format!("\\u{unit:04X}")).collect();
        prop_assert_eq!(Codec::new().round_trip(&format!("\"{escaped}\"")).unwrap(), json!(text));
    }

    #[test]
    fn a_float_keeps_every_bit(number in prop::num::f64::NORMAL | prop::num::f64::SUBNORMAL) {
        let twice = "json.encode(json.encode(json.decode(input)))";
        let digits = Codec::new().eval(twice, json!(number).to_string().as_bytes()).unwrap();
        prop_assert_eq!(digits.as_str().unwrap().parse::<f64>().unwrap(), number);
    }

    #[test]
    fn invalid_utf8_is_replaced_as_rust_replaces_it(bytes in awkward_bytes()) {
        let encoded = Codec::new().eval("json.encode(input)", &bytes).unwrap();
        prop_assert_eq!(encoded, json!(String::from_utf8_lossy(&bytes)));
    }

    #[test]
    fn text_is_cut_by_characters(bytes in awkward_bytes(), limit in 0..12_usize) {
        let expression = format!("json.encode({{ text.cut(input, {limit}) }})");
        let whole = String::from_utf8_lossy(&bytes);
        let start: String = whole.chars().take(limit).collect();
        let expected = json!([start, start.len() < whole.len()]);
        prop_assert_eq!(Codec::new().eval(&expression, &bytes).unwrap(), expected);
    }

    #[test]
    fn damaged_text_is_refused_exactly_when_serde_refuses_it(
        document in documents(),
        place in any::<prop::sample::Index>(),
        stray in prop::sample::select(vec!["", "\"", "\\", ",", ":", "]", "}", "0", "-", ".", "\n"]),
    ) {
        let mut pieces: Vec<String> = document.to_string().chars().map(String::from).collect();
        *place.get_mut(&mut pieces) = stray.into();
        let source = pieces.concat();
        let valid = serde_json::from_str::<Json>(&source).is_ok();
        prop_assert_eq!(Codec::new().round_trip(&source).is_ok(), valid, "{}", source);
    }
}

#[test]
fn null_members_are_left_out_and_numbers_that_are_not_finite_become_null() {
    let codec = Codec::new();
    let decoded = codec.round_trip(r#"{"a":null,"b":[null,false],"c":false}"#);
    assert_eq!(decoded.unwrap(), json!({"b": [null, false], "c": false}));
    let encoded = codec.eval("json.encode({ 0 / 0, 1 / 0, -1 / 0, 2.0 })", b"");
    assert_eq!(encoded.unwrap(), json!([null, null, null, 2]));
}

#[test]
fn an_error_names_the_place_and_not_the_text() {
    let error = Codec::new().round_trip(r#"["hunter2" 1]"#).unwrap_err();
    let message = error.to_string();
    assert!(message.contains("invalid JSON at byte 12"), "{message}");
    assert!(!message.contains("hunter2"), "{message}");
}
