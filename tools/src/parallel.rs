//! Work on several threads, with the output that one thread would give.

use std::io;
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, sync_channel};
use std::thread;

use crate::failure::Result;
use crate::output::{CHUNK, Output};

/// How much text a job may write ahead of its turn before it waits. This bounds the memory.
const AHEAD: usize = 16 << 20;

/// As much as a main thread usually has.
pub const STACK: usize = 8 << 20;

enum Message<R> {
    Text(Vec<u8>),
    Done(R),
}

/// Runs `work` on each job, and hands its result to `finish`. Both the text and the results arrive in
/// the jobs' order. Each thread has a stack of `stack` bytes.
pub fn in_order<T: Sync, R: Send + 'static>(
    jobs: &[T],
    stack: usize,
    out: &mut Output,
    work: impl Fn(&T, &mut Output) -> R + Sync,
    mut finish: impl FnMut(R) -> Result,
) -> Result {
    if jobs.len() > 1 && out.threads == 0 {
        out.threads = thread::available_parallelism().map_or(1, usize::from);
    }
    let workers = out.threads.min(jobs.len());
    if workers <= 1 {
        return jobs.iter().try_for_each(|job| finish(work(job, out)));
    }
    // Each job has a channel, and the channels queue in the jobs' order.
    let (queue, turns) = sync_channel::<Receiver<Message<R>>>(workers);
    let (left, share) = (Mutex::new((jobs.iter(), queue)), out.threads / workers);
    let take_job = || {
        let (jobs, queue) = &mut *left.lock().ok()?;
        let (job, (sender, receiver)) = (jobs.next()?, sync_channel(AHEAD / CHUNK));
        queue.send(receiver).ok().map(|()| (job, sender))
    };
    let worker = || {
        while let Some((job, sender)) = take_job() {
            let text = sender.clone();
            let mut out = Output::new(move |bytes| {
                text.send(Message::Text(bytes.to_vec())).map_err(|_| io::Error::other("the run has stopped"))
            });
            out.threads = share;
            let result = work(job, &mut out);
            // These fail only when the run has stopped, for a reason that it reports.
            _ = (out.commit(), sender.send(Message::Done(result)));
        }
    };
    thread::scope(|scope| {
        let start = |_: &usize| thread::Builder::new().stack_size(stack).spawn_scoped(scope, worker).is_ok();
        if (0..workers).filter(start).count() == 0 {
            return jobs.iter().try_for_each(|job| finish(work(job, out)));
        }
        turns.into_iter().take(jobs.len()).flatten().try_for_each(|message| match message {
            Message::Text(text) => out.write(&text),
            Message::Done(result) => finish(result),
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::failure::Failure;

    #[test]
    fn text_and_results_keep_their_order_and_a_failure_stops_the_rest() {
        let (sender, text) = std::sync::mpsc::channel();
        let mut out = Output::new(move |bytes| sender.send(bytes.to_vec()).map_err(std::io::Error::other));
        out.threads = 4;
        let (jobs, mut results) = ((0..250).collect::<Vec<u8>>(), Vec::new());
        let work = |job: &u8, out: &mut Output| {
            (0..job % 7).for_each(|_| thread::yield_now());
            out.text.push(*job);
            *job
        };
        let ended = in_order(&jobs, STACK, &mut out, work, |job| {
            results.push(job);
            if job == 200 { Err(Failure::Reported) } else { Ok(()) }
        });
        assert!(ended.is_err());
        assert_eq!(
            (&results[..], &text.try_iter().flatten().collect::<Vec<_>>()[..]),
            (&jobs[..201], &jobs[..201])
        );
    }
}
