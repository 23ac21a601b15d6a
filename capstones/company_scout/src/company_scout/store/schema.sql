CREATE TABLE IF NOT EXISTS companies (
    name TEXT PRIMARY KEY COLLATE NOCASE,
    host TEXT NOT NULL UNIQUE,
    website TEXT NOT NULL,
    stage TEXT NOT NULL DEFAULT 'found',  -- found, core, researched, checked
    checked_at REAL,
    summary TEXT,                         -- JSON: what was believed at checked_at
    calls INTEGER NOT NULL DEFAULT 0,
    tokens INTEGER NOT NULL DEFAULT 0,
    dollars REAL NOT NULL DEFAULT 0
);

-- How each source's tool last fared.
CREATE TABLE IF NOT EXISTS lookups (
    company TEXT NOT NULL REFERENCES companies,
    source TEXT NOT NULL,
    tool TEXT NOT NULL,
    trust INTEGER NOT NULL,
    extraction TEXT NOT NULL,
    problem TEXT NOT NULL,
    PRIMARY KEY (company, source, tool)
);

CREATE TABLE IF NOT EXISTS facts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    company TEXT NOT NULL,
    source TEXT NOT NULL,
    tool TEXT NOT NULL,
    field TEXT NOT NULL,
    value NOT NULL,
    url TEXT NOT NULL,
    date TEXT NOT NULL,
    year INTEGER,
    quote TEXT NOT NULL,
    FOREIGN KEY (company, source, tool) REFERENCES lookups ON DELETE CASCADE
);
CREATE INDEX IF NOT EXISTS facts_by_lookup ON facts (company, source, tool);

CREATE TABLE IF NOT EXISTS flags (
    company TEXT NOT NULL REFERENCES companies,
    field TEXT NOT NULL,
    reason TEXT NOT NULL,
    cleared INTEGER NOT NULL,
    PRIMARY KEY (company, field, reason)
);

CREATE TABLE IF NOT EXISTS changes (
    company TEXT NOT NULL REFERENCES companies,
    date TEXT NOT NULL,
    field TEXT NOT NULL,
    old TEXT NOT NULL,
    new TEXT NOT NULL
);
