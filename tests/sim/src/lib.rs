

#[path = "../../../backends/desktop/mod.rs"]
pub mod desktop;
#[path = "../../../backends/json_file.rs"]
pub mod json_file;
