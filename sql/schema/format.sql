-- A later format may have other columns, but its first is always the version.
SELECT * FROM sqlmine.format
