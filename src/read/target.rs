//! Which app and windows a command is about.

use super::apps::AppQuery;

/// By default, the app in front.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Target {
    pub app: AppQuery,
    /// Only the windows whose title holds this.
    pub title: Option<String>,
    /// Only this window.
    pub window_id: Option<u32>,
}

impl Target {
    pub fn app(app: AppQuery) -> Self {
        Self {
            app,
            title: None,
            window_id: None,
        }
    }

    pub fn window(pid: i32, window_id: Option<u32>) -> Self {
        Self {
            window_id,
            ..Self::app(AppQuery::Pid(pid))
        }
    }

    pub fn names_app(&self) -> bool {
        self.app != AppQuery::Front
    }

    pub fn picks_windows(&self) -> bool {
        self.title.is_some() || self.window_id.is_some()
    }
}
