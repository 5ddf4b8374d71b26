//! What any backend and the core need of the operating system: processes, locks and files.

pub mod json_file;
pub mod process;
pub mod storage;
