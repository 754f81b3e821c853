//! The threads that answer questions, and the short queues in front of them.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::Scope;

use anyhow::Result;
use hyper::StatusCode;
use rayon::{ThreadPool, ThreadPoolBuilder};
use tokio::sync::oneshot;

use crate::api::Api;
use crate::reply::{Refusal, Reply};

const WORKERS: usize = 2;
const MOST_THUMBNAIL_WORKERS: usize = 4;
const QUEUE_LENGTH: usize = 32;
const STACK_BYTES: usize = 8 << 20;

struct Job {
    question: String,
    query: String,
    answer: oneshot::Sender<Result<Reply, Refusal>>,
}

/// Thumbnails have a queue of their own, so that a gallery never holds up the picture in view.
#[derive(Clone)]
pub(crate) struct Queues {
    thumbnails: SyncSender<Job>,
    others: SyncSender<Job>,
}

impl Queues {
    /// If the connection closes while the job waits, this future is dropped and the job is skipped.
    pub(crate) async fn ask(&self, question: &str, query: &str) -> Result<Reply, Refusal> {
        let (answer, answered) = oneshot::channel();
        let queue = if question == "thumbnail" { &self.thumbnails } else { &self.others };
        queue.try_send(Job { question: question.into(), query: query.into(), answer }).map_err(|_| {
            let problem = format!("the viewer is busy, with its limit of {QUEUE_LENGTH} requests waiting. Try again");
            Refusal(StatusCode::SERVICE_UNAVAILABLE, problem)
        })?;
        answered.await.unwrap_or_else(|_| {
            let problem = "warpkit failed on this request, which is a bug. Please report it";
            Err(Refusal(StatusCode::INTERNAL_SERVER_ERROR, problem.into()))
        })
    }
}

/// Starts the workers. They end when the queues have been dropped.
pub(crate) fn start<'scope>(scope: &'scope Scope<'scope, '_>, api: &'scope Api) -> Result<Queues> {
    let lane = |workers: usize, threads: usize| -> Result<SyncSender<Job>> {
        let (queue, jobs) = sync_channel(QUEUE_LENGTH);
        let jobs = Arc::new(Mutex::new(jobs));
        for _ in 0..workers {
            let (pool, jobs) = (own_pool(threads)?, jobs.clone());
            scope.spawn(move || work(api, &pool, &jobs));
        }
        Ok(queue)
    };
    let pool = own_pool(1)?;
    scope.spawn(move || pool.install(|| api.prepare_first_gallery()));
    let threads = rayon::current_num_threads();
    Ok(Queues {
        thumbnails: lane(threads.min(MOST_THUMBNAIL_WORKERS), 1)?,
        others: lane(WORKERS, threads)?,
    })
}

/// In a shared pool, a thread that waits within one job could take on all of another.
fn own_pool(threads: usize) -> Result<ThreadPool> {
    Ok(ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build()?)
}

fn work(api: &Api, pool: &ThreadPool, jobs: &Mutex<Receiver<Job>>) {
    let next = || jobs.lock().unwrap_or_else(PoisonError::into_inner).recv();
    while let Ok(Job { question, query, answer }) = next() {
        if !answer.is_closed()
            && let Ok(reply) =
                catch_unwind(AssertUnwindSafe(|| pool.install(|| api.answer(&question, &query))))
        {
            // Nobody may be waiting any more.
            let _ = answer.send(reply);
        }
    }
}
