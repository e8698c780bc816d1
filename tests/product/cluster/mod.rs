//! Three nodes on a real PostgreSQL, and a real nginx in front of them.

#[cfg(target_os = "linux")]
mod clocks;
mod console;
mod contests;
mod deploy;
mod distance;
mod handoff;
mod joining;
mod links;
#[path = "../../../crates/store/tests/store/postgres.rs"]
mod postgres;
#[path = "../../../crates/store/tests/store/proxy.rs"]
mod proxy;
mod scenarios;
mod wire;

use crate::support::{Server, join, start_match};
use brickpong_client::Client;
use brickpong_protocol::RoomCode;
use postgres::{Postgres, free_port};

struct Cluster {
    nodes: [Server; 3],
    postgres: Postgres,
}

impl Cluster {
    fn start() -> Cluster {
        Cluster::with(&[])
    }

    fn with(flags: &[&str]) -> Cluster {
        Cluster::on(Postgres::shared(), flags)
    }

    fn on(postgres: Postgres, flags: &[&str]) -> Cluster {
        Cluster { nodes: [(); 3].map(|()| node(&postgres.url(), free_port(), flags)), postgres }
    }

    /// Starts a node in the place of one that has exited.
    fn replace(&mut self, index: usize) {
        self.nodes[index] = node(&self.postgres.url(), self.nodes[index].address.port(), &[]);
    }

    /// A running match on the first node. Ada is connected to that node, and Bo to the second.
    async fn match_across_nodes(&self, mode: &str) -> (RoomCode, [Client; 2]) {
        let (code, [ada]) = self.nodes[0].room_with(mode, ["Ada"]).await;
        let mut players = [ada, self.nodes[1].endpoint.join(join(code, "Bo")).await.unwrap()];
        start_match(&mut players).await;
        (code, players)
    }

    /// The node that the database says has this room.
    async fn owner(&self, code: RoomCode) -> &Server {
        let sql = format!(
            "SELECT split_part(address, ':', 2)::bigint FROM rooms JOIN nodes ON id = owner WHERE code = '{code}'"
        );
        let port = self.postgres.number(&sql).await;
        self.nodes.iter().find(|node| i64::from(node.address.port()) == port).unwrap()
    }

    async fn matches(&self) -> i64 {
        self.postgres.number("SELECT count(*) FROM matches").await
    }
}

fn node(database: &str, port: u16, flags: &[&str]) -> Server {
    let listen = format!("127.0.0.1:{port}");
    Server::start(&[&["--listen", &listen, "--database", database, "--log-format", "json"], flags].concat())
}
