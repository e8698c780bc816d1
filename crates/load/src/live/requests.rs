//! HTTP calls that must get an answer, and what is done with an error.

use super::run_state::RunState;
use crate::measurements::TESTER_LIMIT;
use crate::schedule::ClientPlan;
use brickpong_client::{Error, Response};
use brickpong_protocol::ErrorCode;
use std::io::ErrorKind;
use std::time::Duration;
use tokio::time::{Instant, sleep, timeout};

const BETWEEN_TRIES: Duration = Duration::from_millis(200);
/// The node may be frozen, and another may answer.
const LONGEST_TRY: Duration = Duration::from_secs(5);

#[derive(Clone, Copy)]
pub(super) enum Call<'a> {
    Get,
    Post(&'a [u8]),
    Delete,
}

/// Tries the nodes in turn, for as long as that may help, until the scenario's timeout.
pub(super) async fn ask(
    run: &RunState,
    call: Call<'_>,
    path: &str,
    bearer: Option<&str>,
) -> Result<Response, Error> {
    let deadline = Instant::now() + run.timeout();
    let mut refused = None;
    loop {
        let error = match ask_once(run, call, path, bearer).await {
            Ok(response) => return Ok(response),
            Err(error) => error,
        };
        let is_limited = error.refusal().is_some_and(|refusal| refusal.code == ErrorCode::RateLimited);
        if !(error.is_passing() || is_limited) || Instant::now() >= deadline {
            // The tries themselves may have used up a rate, which is then not the cause.
            return Err(refused.filter(|_| is_limited).unwrap_or(error));
        }
        if error.refusal().is_some() && !is_limited {
            refused = Some(error);
        }
        sleep(BETWEEN_TRIES).await;
    }
}

pub(super) async fn ask_once(
    run: &RunState,
    call: Call<'_>,
    path: &str,
    bearer: Option<&str>,
) -> Result<Response, Error> {
    let mut node = run.next_node().clone();
    if let Some(secret) = bearer {
        node = node.with_header("authorization", format!("Bearer {secret}"));
    }
    let request = async {
        match call {
            Call::Get => node.get(path).await,
            Call::Post(body) => node.post(path, body.to_vec()).await,
            Call::Delete => node.delete(path).await,
        }
    };
    let answer = timeout(LONGEST_TRY, request).await.unwrap_or_else(|_| Err(no_answer()));
    answer.and_then(succeeded).inspect_err(|error| run.note_refusal(error))
}

/// A failure's status becomes the error that it stands for.
pub(super) fn succeeded(response: Response) -> Result<Response, Error> {
    if (200..300).contains(&response.status) {
        Ok(response)
    } else {
        response.json::<()>().map(|()| response)
    }
}

pub(super) fn no_answer() -> Error {
    Error::Unreachable(ErrorKind::TimedOut.into())
}

/// Those who misbehave are meant to meet limits, so theirs are not noted.
pub(super) fn count_error(run: &RunState, client: &ClientPlan, error: &Error) {
    run.record(client, |measured| measured.error(cause(error)));
    if client.cohort.behaves() {
        run.note_refusal(error);
    }
}

/// The name under which reports count this error.
fn cause(error: &Error) -> String {
    const TOO_MANY_OPEN_FILES: [Option<i32>; 2] = [Some(23), Some(24)];
    if let Some(refusal) = error.refusal() {
        return refusal.code.to_string();
    }
    match error {
        Error::Unreachable(io) => match io.kind() {
            ErrorKind::AddrNotAvailable => TESTER_LIMIT.into(),
            _ if TOO_MANY_OPEN_FILES.contains(&io.raw_os_error()) => TESTER_LIMIT.into(),
            ErrorKind::TimedOut => "no_answer".into(),
            _ => "unreachable".into(),
        },
        Error::Tls(_) => "tls".into(),
        Error::Status(status) => format!("http_{status}"),
        Error::Closed(closed) => closed.code.map_or("dropped".into(), |code| format!("closed_{code}")),
        Error::Refused(_) | Error::Unreadable(_) | Error::Mismatch(_) | Error::NotJoined => {
            "unreadable".into()
        }
    }
}
