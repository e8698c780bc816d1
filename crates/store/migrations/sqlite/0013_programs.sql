-- The PostgreSQL migration of this name explains the columns.

ALTER TABLE entrants ADD program BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE totals ADD program BOOLEAN NOT NULL DEFAULT FALSE;
