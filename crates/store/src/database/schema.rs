//! The schema's versions. A migration never changes once a database may have it: add the next one to both lists.

use crate::error::{OpenError, cause_of};
use sqlx::migrate::{MigrateError, Migration, MigrationType, Migrator};
use sqlx::{AssertSqlSafe, SqlSafeStr};

type Steps = &'static [(&'static str, &'static str)];

pub(super) const SQLITE: Steps = &[
    ("rooms and matches", include_str!("../../migrations/sqlite/0001_rooms_and_matches.sql")),
    ("players", include_str!("../../migrations/sqlite/0002_players.sql")),
    ("contests", include_str!("../../migrations/sqlite/0003_contests.sql")),
    ("console", include_str!("../../migrations/sqlite/0004_console.sql")),
    ("shared modes", include_str!("../../migrations/sqlite/0005_shared_modes.sql")),
    ("sanction names", include_str!("../../migrations/sqlite/0006_sanction_names.sql")),
    ("size", include_str!("../../migrations/sqlite/0007_size.sql")),
    ("booked rooms", include_str!("../../migrations/sqlite/0008_booked_rooms.sql")),
    ("set aside rooms", include_str!("../../migrations/sqlite/0009_set_aside_rooms.sql")),
    ("certificates", include_str!("../../migrations/sqlite/0010_certificates.sql")),
    ("fair tables", include_str!("../../migrations/sqlite/0011_fair_tables.sql")),
    ("stars", include_str!("../../migrations/sqlite/0012_stars.sql")),
    ("programs", include_str!("../../migrations/sqlite/0013_programs.sql")),
    ("like with like", include_str!("../../migrations/sqlite/0014_like_with_like.sql")),
];

pub(super) const POSTGRES: Steps = &[
    ("rooms and matches", include_str!("../../migrations/postgres/0001_rooms_and_matches.sql")),
    ("players", include_str!("../../migrations/postgres/0002_players.sql")),
    ("contests", include_str!("../../migrations/postgres/0003_contests.sql")),
    ("links", include_str!("../../migrations/postgres/0004_links.sql")),
    ("console", include_str!("../../migrations/postgres/0005_console.sql")),
    ("shared modes", include_str!("../../migrations/postgres/0006_shared_modes.sql")),
    ("sanction names", include_str!("../../migrations/postgres/0007_sanction_names.sql")),
    ("link versions", include_str!("../../migrations/postgres/0008_link_versions.sql")),
    ("size", include_str!("../../migrations/postgres/0009_size.sql")),
    ("booked rooms", include_str!("../../migrations/postgres/0010_booked_rooms.sql")),
    ("set aside rooms", include_str!("../../migrations/postgres/0011_set_aside_rooms.sql")),
    ("certificates", include_str!("../../migrations/postgres/0012_certificates.sql")),
    ("fair tables", include_str!("../../migrations/postgres/0013_fair_tables.sql")),
    ("stars", include_str!("../../migrations/postgres/0014_stars.sql")),
    ("programs", include_str!("../../migrations/postgres/0015_programs.sql")),
    ("like with like", include_str!("../../migrations/postgres/0016_like_with_like.sql")),
];

/// Every table that a migration has made. The database may hold other programs' too.
pub(crate) fn postgres_tables() -> Vec<&'static str> {
    let created = POSTGRES.iter().flat_map(|(_, sql)| sql.split("CREATE TABLE ").skip(1));
    created.filter_map(|rest| rest.split([' ', '(']).next()).chain(["_sqlx_migrations"]).collect()
}

pub(super) fn migrator(steps: Steps) -> Migrator {
    let migrations = (1..).zip(steps).map(|(version, &(description, sql))| {
        // The text is checksummed, so a checkout's line endings must not show in it.
        let sql = AssertSqlSafe(sql.replace("\r\n", "\n")).into_sql_str();
        Migration::new(version, description.into(), MigrationType::Simple, sql, false)
    });
    Migrator::with_migrations(migrations.collect())
}

pub(super) fn refusal(place: &str, error: MigrateError) -> OpenError {
    match error {
        MigrateError::VersionMissing(version) => OpenError::Newer { place: place.to_owned(), version },
        MigrateError::VersionMismatch(_) | MigrateError::Dirty(_) => {
            OpenError::Corrupt { place: place.to_owned(), cause: error.to_string() }
        }
        error => OpenError::unavailable(place, cause_of(&error)),
    }
}
