//! What any backend and the core need of the operating system: time, processes, locks and files.

pub mod clock;
pub mod json_file;
pub mod process;
pub mod resident;
pub mod storage;
