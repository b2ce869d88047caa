use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{panic, thread};

/// Maps the items on several threads, each of which has a state of its own. The results are in the items' order.
pub(crate) fn in_parallel<T: Sync, S: Default, R: Send>(
    items: &[T],
    threads: NonZeroUsize,
    work: impl Fn(&mut S, &T) -> R + Sync,
) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let take_turns = || {
        let mut state = S::default();
        let turn = || {
            let index = next.fetch_add(1, Ordering::Relaxed);
            Some((index, work(&mut state, items.get(index)?)))
        };
        std::iter::from_fn(turn).collect::<Vec<_>>()
    };
    let mut results = thread::scope(|scope| {
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, take_turns).ok();
        let others: Vec<_> = (1..threads.get().min(items.len())).filter_map(spawn).collect();
        let mut results = take_turns();
        results.extend(others.into_iter().flat_map(|other| other.join().unwrap_or_else(|it| panic::resume_unwind(it))));
        results
    });
    results.sort_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}
