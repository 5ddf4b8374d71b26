//! One command's access to what is remembered about its desktop.

use super::device::DesktopState;
use super::store::Stored;
use crate::backends::system::process::Cancel;
use crate::error::Result;
use std::sync::Arc;

pub struct State {
    pub desktop: Arc<DesktopState>,
    cancel: Cancel,
}

impl State {
    pub fn new(desktop: Arc<DesktopState>, cancel: Cancel) -> Self {
        Self { desktop, cancel }
    }

    pub fn read<T: Stored>(&self, name: &str) -> Result<T> {
        self.desktop.store.read(name, &self.cancel)
    }

    pub fn write<T: Stored>(&self, name: &str, data: &T) -> Result<()> {
        self.desktop.store.write(name, &self.cancel, data)
    }

    pub fn update<T: Stored, R>(
        &self,
        name: &str,
        change: impl FnOnce(&mut T) -> Result<R>,
    ) -> Result<R> {
        self.desktop.store.update(name, &self.cancel, change)
    }
}
