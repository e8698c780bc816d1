//! Where a player sends the paddle.

use brickpong_protocol::{Arena, Course, Seat, Snapshot};

/// Where the next ball will reach this seat's wall if no brick is in its way, or the middle if none is coming.
/// `skew`, from -1 to 1, picks the part of the paddle that meets it. `None` if the seat has no paddle.
pub(crate) fn aim(snapshot: &Snapshot, arena: &Arena, seat: Seat, skew: f64) -> Option<i32> {
    let standing = snapshot.players[seat.index()].filter(|player| !player.standing.out)?.standing;
    let size = f64::from(arena.size);
    let arrivals = snapshot.balls.iter().filter_map(|ball| arrival(ball.course, arena, seat));
    let along = arrivals.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(size / 2.0, |(_, along)| along);
    // Each side wall mirrors the course.
    let folded = size - (along.rem_euclid(2.0 * size) - size).abs();
    Some((folded + skew * 0.4 * f64::from(standing.length)) as i32)
}

/// In how many ticks a ball reaches the paddle's line, and where along it, as if there were no side walls.
fn arrival(course: Course, arena: &Arena, seat: Seat) -> Option<(f64, f64)> {
    let [x, y, vx, vy] = [course.x, course.y, course.vx, course.vy].map(f64::from);
    let size = f64::from(arena.size);
    let (distance, closing, along, drift) = match seat {
        Seat::RIGHT => (size - x, vx, y, vy),
        Seat::TOP => (y, -vy, x, vx),
        Seat::LEFT => (x, -vx, y, vy),
        _ => (size - y, vy, x, vx),
    };
    let ticks = (distance - f64::from(arena.paddle_depth)).max(0.0) / closing;
    (closing > 0.0).then_some((ticks, along + drift * ticks))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::{ball, snapshot, welcome};

    fn aimed(seat: Seat, courses: &[[i32; 4]]) -> Option<i32> {
        let balls = courses.iter().map(|course| ball(*course)).collect();
        aim(&Snapshot { balls, ..snapshot() }, &welcome(seat).arena, seat, 0.0)
    }

    #[test]
    fn every_seat_meets_the_ball() {
        assert_eq!(aimed(Seat::RIGHT, &[[800, 300, 10, 5]]), Some(395));
        assert_eq!(aimed(Seat::TOP, &[[300, 200, 5, -10]]), Some(395));
        assert_eq!(aimed(Seat::LEFT, &[[200, 300, -10, 5]]), Some(395));
        assert_eq!(aimed(Seat::BOTTOM, &[[300, 800, 5, 10]]), Some(395));
    }

    #[test]
    fn the_soonest_ball_counts_and_side_walls_mirror_it() {
        assert_eq!(aimed(Seat::LEFT, &[[50, 500, -1, 0], [110, 40, -10, -10]]), Some(60));
    }

    #[test]
    fn with_no_ball_coming_the_paddle_waits_in_the_middle() {
        assert_eq!(aimed(Seat::LEFT, &[[110, 40, 10, 0], [110, 40, 0, 10]]), Some(500));
    }
}
