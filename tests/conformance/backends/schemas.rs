//! Keeps `docs/dev/schemas/` and `docs/dev/plugins.md` in step with the contract's types.

use crate::conformance::contract::{changed, office};
use crate::harness::*;
use macos_agent::backends::contract::{Reply, Request};
use schemars::schema_for;
use std::path::Path;
use std::{env, fs};

const MANUAL: &str = include_str!("../../../docs/dev/plugins.md");

#[test]
fn the_published_schemas_are_current() {
    let dir = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/dev/schemas");
    let schemas = [
        ("request.json", schema_for!(Request)),
        ("reply.json", schema_for!(Reply)),
    ];
    for (name, schema) in schemas {
        let (file, current) = (dir.join(name), format!("{:#}\n", schema.as_value()));
        if env::var_os("UPDATE_SCHEMAS").is_some() {
            fs::write(&file, &current).unwrap();
        }
        assert!(
            fs::read_to_string(&file).unwrap() == current,
            "{name} is out of date: run `UPDATE_SCHEMAS=1 cargo test --test integration schemas`"
        );
    }
}

#[test]
fn the_manual_names_every_primitive_capability_and_failure() {
    let listed = |schema: Json, name: &str| -> Vec<Json> {
        let definition = &schema["$defs"][name];
        let variants = definition["oneOf"].as_array().cloned();
        let variants = variants.unwrap_or_else(|| vec![definition.clone()]);
        let names = |variant: &Json| match variant["enum"].as_array() {
            Some(names) => names.clone(),
            None => vec![variant.pointer("/properties/op").unwrap_or(variant)["const"].clone()],
        };
        variants.iter().flat_map(names).collect()
    };
    let names = [
        listed(schema_for!(Request).into(), "Op"),
        listed(schema_for!(Reply).into(), "Capability"),
        listed(schema_for!(Reply).into(), "FailureKind"),
    ];
    for name in names.concat() {
        let name = format!("`{}`", name.as_str().unwrap());
        assert!(MANUAL.contains(&name), "docs/dev/plugins.md lacks {name}");
    }
}

#[test]
fn the_exchange_in_the_manual_is_real() {
    let blocks = MANUAL.split("```json\n").skip(1);
    let blocks: Vec<Json> = blocks
        .map(|block| serde_json::from_str(block.split("```").next().unwrap()).unwrap())
        .collect();
    let in_time = changed(blocks[0].clone(), json!({"deadline_ms": 1_u64 << 50}));
    let mut results = Mac::new(Route::Plugin, office()).serve(&in_time);
    results[1]["failed"]["message"] = blocks[1]["results"][1]["failed"]["message"].clone();
    assert_eq!(json!({"id": in_time["id"], "results": results}), blocks[1]);
}
