//! The HTTP API. Each call makes a connection of its own, but for those of a [`KeptConnection`].

use crate::transport::Transport;
use crate::{Endpoint, Error};
use brickpong_protocol::RoomCode;
use brickpong_protocol::api::{CreatedRoom, ModeListing, NewRoom, RoomListing};
use bytes::Bytes;
use futures_util::future::{Either, select};
use http_body_util::{BodyExt, Full, Limited};
use hyper::client::conn::http1::{self, SendRequest};
use hyper::header::{ACCEPT_ENCODING, CONNECTION, CONTENT_TYPE, HOST, HeaderMap, HeaderValue};
use hyper::{Method, Request};
use hyper_util::rt::TokioIo;
use serde::de::DeserializeOwned;
use std::io;
use std::pin::pin;

/// Far more than the longest replay.
const MAX_BODY_BYTES: usize = 64 << 20;

/// An answer of any status.
#[derive(Clone, Debug)]
pub struct Response {
    pub status: u16,
    pub body: Vec<u8>,
    headers: HeaderMap,
}

impl Response {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into_owned()
    }

    /// The body of a success, or the error that a failure stands for.
    pub fn json<T: DeserializeOwned>(&self) -> Result<T, Error> {
        match self.status {
            200..300 => serde_json::from_slice(&self.body).map_err(Error::unreadable),
            status => Err(Error::from_answer(status, &self.body)),
        }
    }
}

/// An answer whose body is not being read. Its connection stays open until this is dropped.
pub struct UnreadResponse {
    pub status: u16,
    _connection: HttpConnection,
}

type HttpConnection = http1::Connection<TokioIo<Transport>, Full<Bytes>>;

impl Endpoint {
    /// Opens a room. The first player in is its host.
    pub async fn create_room(&self, room: &NewRoom) -> Result<RoomCode, Error> {
        let body = serde_json::to_vec(room).expect("a new room is plain data");
        Ok(self.post("/api/rooms", body).await?.json::<CreatedRoom>()?.code)
    }

    /// The public rooms.
    pub async fn rooms(&self) -> Result<Vec<RoomListing>, Error> {
        self.get("/api/rooms").await?.json()
    }

    pub async fn modes(&self) -> Result<Vec<ModeListing>, Error> {
        self.get("/api/modes").await?.json()
    }

    /// Fetches a path below the game's address, such as `/healthz`.
    pub async fn get(&self, path: &str) -> Result<Response, Error> {
        self.request(Method::GET, path, Vec::new()).await
    }

    /// Posts a body as JSON, whether or not it is.
    pub async fn post(&self, path: &str, body: impl Into<Vec<u8>>) -> Result<Response, Error> {
        self.request(Method::POST, path, body.into()).await
    }

    /// Sends a `DELETE` to a path below the game's address.
    pub async fn delete(&self, path: &str) -> Result<Response, Error> {
        self.request(Method::DELETE, path, Vec::new()).await
    }

    /// Asks for a path and reads only the head of the answer, as a stalled download does. It is for testing servers.
    pub async fn get_unread(&self, path: &str) -> Result<UnreadResponse, Error> {
        let request = self.build(Method::GET, path, Vec::new())?;
        let (mut sender, mut connection) = self.open_http().await?;
        // Once the connection is not polled, nothing more is read from it.
        let answer = match select(pin!(sender.send_request(request)), &mut connection).await {
            Either::Left((answer, _)) => answer,
            Either::Right((_, answer)) => answer.await,
        };
        Ok(UnreadResponse { status: answer.map_err(unreachable)?.status().as_u16(), _connection: connection })
    }

    async fn request(&self, method: Method, path: &str, body: Vec<u8>) -> Result<Response, Error> {
        let request = self.build(method, path, body)?;
        let (mut sender, connection) = self.open_http().await?;
        // A fault of the connection reaches the exchange too.
        tokio::join!(async move { exchange(&mut sender, request).await }, connection).0
    }

    async fn open_http(&self) -> Result<(SendRequest<Full<Bytes>>, HttpConnection), Error> {
        http1::handshake(TokioIo::new(Transport::open(self).await?)).await.map_err(unreachable)
    }

    fn build(&self, method: Method, path: &str, body: Vec<u8>) -> Result<Request<Full<Bytes>>, Error> {
        let mut request = Request::builder()
            .uri(format!("{}/{}", self.base, path.trim_start_matches('/')))
            .header(HOST, &self.authority)
            // The side that closes first holds the port for a minute, and a load tester needs its ports.
            .header(CONNECTION, "close");
        if method == Method::POST {
            request = request.header(CONTENT_TYPE, "application/json");
        }
        for (name, value) in &self.headers {
            request = request.header(name, value);
        }
        request.method(method).body(Full::new(Bytes::from(body))).map_err(unreachable)
    }
}

/// Fetches over one connection that stays open between requests, as a browser's does. It is for testing servers.
pub struct KeptConnection {
    server: Endpoint,
    open: Option<(SendRequest<Full<Bytes>>, HttpConnection)>,
}

impl KeptConnection {
    /// It connects when it is first used.
    pub fn to(server: Endpoint) -> KeptConnection {
        KeptConnection { server, open: None }
    }

    /// With `compressed` the server may compress the body, which is left as it came.
    pub async fn get(&mut self, path: &str, compressed: bool) -> Result<Response, Error> {
        // The server may have closed it since the last request.
        if self.open.is_some()
            && let Ok(response) = self.get_once(path, compressed).await
        {
            return Ok(response);
        }
        self.get_once(path, compressed).await
    }

    async fn get_once(&mut self, path: &str, compressed: bool) -> Result<Response, Error> {
        let mut request = self.server.build(Method::GET, path, Vec::new())?;
        request.headers_mut().remove(CONNECTION);
        if compressed {
            request.headers_mut().insert(ACCEPT_ENCODING, HeaderValue::from_static("gzip, deflate, br"));
        }
        let (mut sender, connection) = match self.open.take() {
            Some(open) => open,
            None => self.server.open_http().await?,
        };
        let (response, connection) = match select(pin!(exchange(&mut sender, request)), connection).await {
            Either::Left((response, connection)) => (response?, Some(connection)),
            Either::Right((_, response)) => (response.await?, None),
        };
        self.open = connection.map(|connection| (sender, connection));
        Ok(response)
    }
}

/// It gets nowhere unless the sender's connection is polled meanwhile.
async fn exchange(
    sender: &mut SendRequest<Full<Bytes>>,
    request: Request<Full<Bytes>>,
) -> Result<Response, Error> {
    sender.ready().await.map_err(unreachable)?;
    let (head, body) = sender.send_request(request).await.map_err(unreachable)?.into_parts();
    let body = Limited::new(body, MAX_BODY_BYTES).collect().await.map_err(unreachable)?;
    Ok(Response { status: head.status.as_u16(), body: body.to_bytes().into(), headers: head.headers })
}

pub(crate) fn unreachable(cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Error {
    Error::Unreachable(io::Error::other(cause))
}
