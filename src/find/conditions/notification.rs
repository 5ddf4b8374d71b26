//! The condition `--notification`.

use super::Lookout;
use crate::commands::wait::Sign;
use crate::error::Result;
use crate::find::notifications::{self, Center, Notification};
use crate::text;

const NOTIFICATIONS_MS: u64 = 400;

impl Lookout<'_> {
    pub(super) fn notification(&mut self) -> Result<Option<Sign>> {
        let now_ms = self.ctx.elapsed_ms();
        let is_recent =
            |at_ms: u64| now_ms - at_ms < NOTIFICATIONS_MS && now_ms < self.flags.timeout;
        if self.notifications_at_ms.is_some_and(is_recent) {
            return Ok(None);
        }
        self.notifications_at_ms = Some(now_ms);
        let mut center = Center::read(self.ctx)?;
        let keys = || center.notifications.iter().map(|n| n.key).collect();
        let old = self.old_notifications.get_or_insert_with(keys);
        let flags = self.flags;
        let is_wanted = |notification: &Notification| {
            let holds = |wanted: &String| notification.texts().any(|t| text::holds(t, wanted));
            !old.contains(&notification.key)
                && flags
                    .target
                    .app
                    .as_ref()
                    .is_none_or(|app| notification.is_from(app))
                && (flags.text.is_empty() || flags.text.iter().any(holds))
        };
        let Some(position) = center.notifications.iter().position(is_wanted) else {
            return Ok(None);
        };
        center.give_refs(self.ctx)?;
        notifications::mark_shown(self.ctx, &center.notifications)?;
        Ok(Some(Sign {
            notification: Some(center.notifications.swap_remove(position)),
            ..Sign::default()
        }))
    }
}
