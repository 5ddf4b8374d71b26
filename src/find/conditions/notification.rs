//! The condition `--notification`.

use super::ConditionWatcher;
use super::condition::ConditionMatch;
use crate::error::Result;
use crate::find::notifications::{self, Center, Notification};
use crate::text;

const NOTIFICATIONS_MS: u64 = 400;

impl ConditionWatcher<'_> {
    pub(super) fn notification(
        &mut self,
        app: Option<&str>,
        texts: &[String],
    ) -> Result<Option<ConditionMatch>> {
        let now_ms = self.session.clock.elapsed_ms();
        let is_recent =
            |at_ms: u64| now_ms - at_ms < NOTIFICATIONS_MS && now_ms < self.wanted.timeout_ms;
        if self.notifications_at_ms.is_some_and(is_recent) {
            return Ok(None);
        }
        self.notifications_at_ms = Some(now_ms);
        let mut center = Center::read(self.session)?;
        let keys = || center.notifications.iter().map(|n| n.key).collect();
        let old = self.old_notifications.get_or_insert_with(keys);

        let is_wanted = |notification: &Notification| {
            let holds = |wanted: &String| notification.texts().any(|t| text::holds(t, wanted));
            !old.contains(&notification.key)
                && app.is_none_or(|app| notification.is_from(app))
                && (texts.is_empty() || texts.iter().any(holds))
        };
        let Some(position) = center.notifications.iter().position(is_wanted) else {
            return Ok(None);
        };
        center.give_refs(self.session)?;
        notifications::mark_shown(self.session, &center.notifications)?;
        Ok(Some(ConditionMatch {
            notification: Some(center.notifications.swap_remove(position)),
            ..ConditionMatch::default()
        }))
    }
}
