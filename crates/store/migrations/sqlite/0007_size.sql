-- The PostgreSQL migration of this name explains the columns.

CREATE TABLE inherited_size (bytes INTEGER NOT NULL);
INSERT INTO inherited_size SELECT page_count * page_size FROM pragma_page_count, pragma_page_size;

ALTER TABLE totals ADD source INTEGER;
