//! A bot that plays one match by following the nearest ball.
//!
//! `cargo run -p brickpong-client --example bot -- http://127.0.0.1:8080 [ROOM]`

use brickpong_client::Endpoint;
use brickpong_client::protocol::{ClientMessage, Join, Seat, ServerMessage, Steering, View};
use std::error::Error;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let mut args = std::env::args().skip(1);
    play(&args.next().ok_or("usage: bot URL [ROOM]")?.parse()?, args.next()).await
}

pub(crate) async fn play(server: &Endpoint, room: Option<String>) -> Result<(), Box<dyn Error>> {
    let mut join = Join::new("Rusty");
    join.bot = true;
    join.room = room;
    let mut client = server.join(join).await?;
    client.send(&ClientMessage::Ready).await?;
    let seat = client.seat().ok_or("no seat")?;
    loop {
        match client.next().await? {
            ServerMessage::Batch(_) => {
                if let Some(target) = client.view().and_then(|view| nearest_ball(view, seat)) {
                    client.steer(Steering::Target(target)).await?;
                }
            }
            ServerMessage::GameOver(over) => {
                println!("{} I scored {}.", over.outcome.reason, over.outcome.scores[seat.index()]);
                return Ok(client.leave().await?);
            }
            _ => {}
        }
    }
}

/// Where the ball nearest to this seat's wall is, along that wall.
fn nearest_ball(view: &View, seat: Seat) -> Option<i32> {
    let balls = view.snapshot().balls.iter().map(|ball| ball.course);
    let ball = balls.min_by_key(|ball| [-ball.x, ball.y, ball.x, -ball.y][seat.index()])?;
    Some(if seat.moves_along_x() { ball.x } else { ball.y })
}
