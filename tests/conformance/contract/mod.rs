//! Each primitive of the backend contract, sent straight to one backend.

use crate::harness::*;

on_routes! {
    fn a_new_desktop_has_seen_nothing(route) {
        let mac = Mac::new(route, "basic");
        assert_eq!((mac.journal().len(), mac.spawns()), (0, 0));
    }
}
