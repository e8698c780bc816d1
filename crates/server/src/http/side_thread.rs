//! A thread for work that strangers can ask for, so that none of it delays a join or the links between nodes.

use futures_util::future::BoxFuture;
use futures_util::{FutureExt, StreamExt, stream};
use std::panic::AssertUnwindSafe;
use tokio::runtime::Handle;
use tokio::sync::{mpsc, oneshot};

/// Polls futures side by side on one thread, which ends when this is dropped. Their sockets and timers, and any task
/// that they spawn, still belong to the runtime that started it.
pub(super) struct SideThread(mpsc::UnboundedSender<BoxFuture<'static, ()>>);

impl SideThread {
    pub(super) fn start(name: &str) -> SideThread {
        let (sender, mut jobs) = mpsc::unbounded_channel::<BoxFuture<()>>();
        let run_jobs = stream::poll_fn(move |cx| jobs.poll_recv(cx)).for_each_concurrent(None, |job| job);
        let runtime = Handle::current();
        let thread = std::thread::Builder::new().name(name.to_owned());
        thread.spawn(move || runtime.block_on(run_jobs)).expect("a thread can be started");
        SideThread(sender)
    }

    /// `None` if the job panicked. Dropping this future drops the job.
    pub(super) async fn run<T: Send + 'static>(
        &self,
        job: impl Future<Output = T> + Send + 'static,
    ) -> Option<T> {
        let (mut reply, replied) = oneshot::channel();
        let job = async move {
            tokio::select! {
                biased;
                () = reply.closed() => {}
                outcome = AssertUnwindSafe(job).catch_unwind() => drop(reply.send(outcome.ok())),
            }
        };
        self.0.send(job.boxed()).ok()?;
        replied.await.ok()?
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::Duration;

    #[tokio::test]
    async fn a_job_that_holds_its_thread_does_not_hold_the_runtime() {
        let (resume, resumed) = std::sync::mpsc::channel();
        let (start, started) = oneshot::channel();
        let thread = SideThread::start("test");
        let job = thread.run(async move {
            tokio::task::yield_now().await;
            start.send(()).unwrap();
            resumed.recv_timeout(Duration::from_secs(60))
        });
        let (output, _) = tokio::join!(job, started.map(|_| resume.send(7)));
        assert_eq!(output, Some(Ok(7)));
    }

    #[tokio::test]
    async fn a_job_that_waits_or_panics_does_not_stop_the_next() {
        let thread = SideThread::start("test");
        let others = async {
            assert_eq!(thread.run(async { panic!("the test's own fault") }).await, None::<()>);
            thread.run(async { 7 }).await
        };
        tokio::select! {
            biased;
            _ = thread.run(std::future::pending::<()>()) => unreachable!(),
            output = others => assert_eq!(output, Some(7)),
        }
    }
}
