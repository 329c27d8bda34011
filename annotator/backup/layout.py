"""A backup is a ZIP archive of the database, as a SQLite file, and of the stored files."""

DATABASE = "goldfinch.sqlite3"
FILES = "files/"
