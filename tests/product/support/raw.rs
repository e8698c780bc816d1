//! HTTP written by hand, for what the client crate would never send.

use super::{Server, patiently};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;

pub(crate) struct RawConnection(pub(crate) BufReader<TcpStream>);

impl RawConnection {
    pub(crate) async fn open(server: &Server) -> RawConnection {
        RawConnection(BufReader::new(TcpStream::connect(server.address).await.unwrap()))
    }

    /// Sends a request's head, whose lines end in `\n`. Gives the answer's head in lower case, and skips its body.
    pub(crate) async fn ask(&mut self, head: &str) -> String {
        self.0.write_all(format!("{head}\n\n").replace('\n', "\r\n").as_bytes()).await.unwrap();
        let mut answer = String::new();
        while !answer.ends_with("\r\n\r\n") {
            assert_ne!(
                patiently(self.0.read_line(&mut answer)).await.unwrap(),
                0,
                "it closed after {answer:?}"
            );
        }
        let answer = answer.to_lowercase();
        let length = answer.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
        let mut body = vec![0; length.filter(|_| !head.starts_with("HEAD")).unwrap_or(0)];
        self.0.read_exact(&mut body).await.unwrap();
        answer
    }

    /// All that comes until the server closes the connection.
    pub(crate) async fn rest(mut self) -> Vec<u8> {
        let mut bytes = Vec::new();
        _ = patiently(self.0.read_to_end(&mut bytes)).await;
        bytes
    }
}
