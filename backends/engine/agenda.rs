//! What a walk has still to read, in the order that `ReadPlan` describes.

use crate::backends::contract::{LARGE_TABLE, LAST_CHILDREN, MOST_WAITING};
use std::collections::{BTreeMap, VecDeque};

/// The least is read first.
pub type Rank = i64;

/// What a blocker takes off the rank of its content: more than families can add.
const BLOCKER: Rank = 1 << 20;

/// The node whose children are lined up.
pub struct Parent {
    pub rank: Rank,
    pub is_root: bool,
    pub blocks: bool,
}

pub struct Agenda<T> {
    depth_first: bool,
    /// Goes before the queues. The next is the last.
    stack: Vec<(Rank, T)>,
    queues: BTreeMap<Rank, VecDeque<(Rank, T)>>,
    waiting: usize,
}

impl<T> Agenda<T> {
    pub fn new(depth_first: bool) -> Self {
        Self {
            depth_first,
            stack: Vec::new(),
            queues: BTreeMap::new(),
            waiting: 0,
        }
    }

    /// Goes on depth first, with these alone.
    pub fn restart(&mut self, items: Vec<T>) {
        *self = Self::new(true);
        self.stack_up(0, items);
    }

    pub fn add(&mut self, parent: Parent, mut children: Vec<T>) {
        let base = parent.rank - if parent.blocks { BLOCKER } else { 0 };
        let rank_of = |count: usize| base + Rank::from(count.max(1).ilog2());
        let count = children.len();
        if self.depth_first || self.waiting > MOST_WAITING {
            return self.stack_up(rank_of(count), children);
        }
        let early = match count > LARGE_TABLE {
            true => children.split_off(count - LAST_CHILDREN),
            false => std::mem::take(&mut children),
        };
        let rank = rank_of(early.len());
        self.enqueue(if parent.is_root { Rank::MIN } else { rank }, rank, early);
        self.enqueue(rank_of(count), rank_of(count), children);
    }

    fn stack_up(&mut self, rank: Rank, items: Vec<T>) {
        let ranked = items.into_iter().map(|item| (rank, item));
        self.stack.extend(ranked.rev());
    }

    /// They are read at `turn`, and hand `rank` on to their own children.
    fn enqueue(&mut self, turn: Rank, rank: Rank, items: Vec<T>) {
        self.waiting += items.len();
        for item in items {
            self.queues.entry(turn).or_default().push_back((rank, item));
        }
    }

    pub fn take(&mut self) -> Option<(Rank, T)> {
        if let Some(next) = self.stack.pop() {
            return Some(next);
        }
        let mut queue = self.queues.first_entry()?;
        let next = queue.get_mut().pop_front();
        if queue.get().is_empty() {
            queue.remove();
        }
        self.waiting -= 1;
        next
    }
}
