-- The pictures of maps, each a WebP, once by its content.
CREATE TABLE art (
    digest TEXT PRIMARY KEY,
    image BLOB NOT NULL
);
