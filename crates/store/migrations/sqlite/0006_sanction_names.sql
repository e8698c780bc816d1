-- The records have no name for a player who has finished no match.
ALTER TABLE sanctions ADD COLUMN known_as TEXT;
