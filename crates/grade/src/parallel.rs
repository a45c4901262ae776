//! Sharing out jobs that each wait for another process.
//!
//! The mill's pipeline does not suit these. It hands results on in order from a bounded window, so one
//! slow program would leave all other threads without work.

use std::{
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    thread,
};

/// Calls `job` with each index below `count`, on one thread for each of `workers`, and returns the results in
/// order. After an error no more jobs are started.
pub(crate) fn map<Worker: Send, T: Send, E: Send>(
    workers: &mut [Worker],
    count: usize,
    job: impl Fn(&mut Worker, usize) -> Result<T, E> + Sync,
) -> Result<Vec<T>, E> {
    let next_index = AtomicUsize::new(0);
    let work = |worker: &mut Worker| {
        let mut results = Vec::new();
        while let index = next_index.fetch_add(1, Relaxed)
            && index < count
        {
            let result = job(worker, index);
            if result.is_err() {
                next_index.store(count, Relaxed);
            }
            results.push((index, result));
        }
        results
    };

    let (own, others) = workers.split_first_mut().expect("there is a worker");
    let mut results = thread::scope(|scope| {
        // If a thread cannot be started, the others do its share.
        let start = |worker| thread::Builder::new().spawn_scoped(scope, || work(worker)).ok();
        let threads: Vec<_> = others.iter_mut().filter_map(start).collect();
        let mut results = work(own);
        for thread in threads {
            results.extend(thread.join().expect("a job does not panic"));
        }
        results
    });
    results.sort_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}
