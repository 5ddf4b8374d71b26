//! AX observers and their notifications.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::faults::CallKind;
use super::{Answer, AxError, Caller, Desktop, ElementId, Pid};

/// An observer that nobody drains loses its oldest notifications.
const MAX_QUEUED: usize = 100_000;

/// The notifications of `AXNotificationConstants.h` and of web content. An app refuses any other name.
const NAMES: &str = "AXMainWindowChanged AXFocusedWindowChanged AXFocusedUIElementChanged AXApplicationActivated \
    AXApplicationDeactivated AXApplicationHidden AXApplicationShown AXWindowCreated AXWindowMoved AXWindowResized \
    AXWindowMiniaturized AXWindowDeminiaturized AXDrawerCreated AXSheetCreated AXHelpTagCreated AXValueChanged \
    AXUIElementDestroyed AXElementBusyChanged AXMenuOpened AXMenuClosed AXMenuItemSelected AXRowCountChanged AXRowExpanded \
    AXRowCollapsed AXSelectedCellsChanged AXUnitsChanged AXSelectedChildrenMoved AXSelectedChildrenChanged AXResized AXMoved \
    AXCreated AXSelectedRowsChanged AXSelectedColumnsChanged AXSelectedTextChanged AXTitleChanged AXLayoutChanged \
    AXAnnouncementRequested AXLoadComplete AXLiveRegionChanged AXExpandedChanged";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ObserverId(pub u32);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Notification {
    pub element: ElementId,
    pub name: String,
    pub at_ms: u64,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Observer {
    id: ObserverId,
    pid: Pid,
    watches: Vec<(ElementId, String)>,
    queue: VecDeque<Notification>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Observers {
    all: Vec<Observer>,
    last_id: u32,
}

impl Desktop {
    pub fn create_observer(&mut self, pid: Pid) -> Result<ObserverId, AxError> {
        if pid <= 0 {
            return Err(AxError::IllegalArgument);
        }
        self.dirty = true;
        self.observers.last_id = self.observers.last_id.wrapping_add(1);
        let id = ObserverId(self.observers.last_id);
        self.observers.all.push(Observer {
            id,
            pid,
            watches: Vec::new(),
            queue: VecDeque::new(),
        });
        Ok(id)
    }

    /// Watching an application element reports the notification from any of its elements.
    pub fn add_notification(
        &mut self,
        caller: Caller,
        observer: ObserverId,
        id: ElementId,
        name: &str,
    ) -> Answer<()> {
        self.change_watches(caller, observer, id, name, |watches, watch| {
            if watches.contains(&watch) {
                return Err(AxError::NotificationAlreadyRegistered);
            }
            watches.push(watch);
            Ok(())
        })
    }

    pub fn remove_notification(
        &mut self,
        caller: Caller,
        observer: ObserverId,
        id: ElementId,
        name: &str,
    ) -> Answer<()> {
        self.change_watches(caller, observer, id, name, |watches, watch| {
            let index = watches.iter().position(|own| *own == watch);
            watches.remove(index.ok_or(AxError::NotificationNotRegistered)?);
            Ok(())
        })
    }

    fn change_watches(
        &mut self,
        caller: Caller,
        observer: ObserverId,
        id: ElementId,
        name: &str,
        change: impl FnOnce(&mut Vec<(ElementId, String)>, (ElementId, String)) -> Result<(), AxError>,
    ) -> Answer<()> {
        self.call(caller, id, (CallKind::Read, &[name]), |desktop, verdict| {
            if verdict.error.is_some() || desktop.is_frozen(id) {
                return Ok(());
            }
            if id == ElementId::SYSTEM_WIDE || !NAMES.split(' ').any(|known| known == name) {
                return Err(AxError::NotificationUnsupported);
            }
            let pid = desktop.node(id).pid;
            desktop.dirty = true;
            match desktop
                .observers
                .all
                .iter_mut()
                .find(|own| own.id == observer)
            {
                Some(observer) if observer.pid == pid => {
                    change(&mut observer.watches, (id, name.to_owned()))
                }
                Some(_) => Err(AxError::IllegalArgument),
                None => Err(AxError::InvalidObserver),
            }
        })
    }

    pub fn take_notifications(&mut self, observer: ObserverId) -> Vec<Notification> {
        let observer = self.observers.all.iter_mut().find(|own| own.id == observer);
        let taken: Vec<_> = observer
            .map(|observer| observer.queue.drain(..).collect())
            .unwrap_or_default();
        self.dirty |= !taken.is_empty();
        taken
    }

    pub fn drop_observer(&mut self, observer: ObserverId) {
        self.dirty = true;
        self.observers.all.retain(|own| own.id != observer);
    }

    pub(super) fn is_observed(&self) -> bool {
        !self.observers.all.is_empty()
    }

    pub fn notify(&mut self, element: ElementId, name: &str) {
        if !self.is_observed() {
            return;
        }
        let (app, at_ms) = (
            self.application_element(self.node(element).pid),
            self.now_ms(),
        );
        for observer in &mut self.observers.all {
            if observer
                .watches
                .iter()
                .any(|(id, own)| (*id == element || *id == app) && own == name)
            {
                if observer.queue.len() == MAX_QUEUED {
                    observer.queue.pop_front();
                }
                observer.queue.push_back(Notification {
                    element,
                    name: name.to_owned(),
                    at_ms,
                });
                self.dirty = true;
            }
        }
    }
}
