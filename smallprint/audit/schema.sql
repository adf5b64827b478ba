-- Columns that hold a list or an object hold it as JSON. Times are ISO 8601, in UTC.
CREATE TABLE runs (id INTEGER PRIMARY KEY, job TEXT NOT NULL, started TEXT NOT NULL, finished TEXT);

CREATE TABLE sites (
    id INTEGER PRIMARY KEY,
    run INTEGER NOT NULL REFERENCES runs,
    url TEXT NOT NULL,
    source TEXT NOT NULL,
    audited TEXT NOT NULL,
    verdict TEXT NOT NULL,
    result TEXT NOT NULL
);
CREATE INDEX sites_by_url ON sites (url);
CREATE INDEX sites_by_run ON sites (run);

CREATE TABLE requests (
    site INTEGER NOT NULL REFERENCES sites,
    url TEXT, domain TEXT, via TEXT, method TEXT, kind TEXT, started TEXT, status INTEGER, mime_type TEXT,
    redirect_to TEXT, cookies_sent TEXT, cookies_set TEXT, signs TEXT, error TEXT,
    personal_data TEXT, consent TEXT
);

-- `version` is a hash of the text, and `url` is where it was first seen.
CREATE TABLE policies (
    version TEXT PRIMARY KEY, url TEXT, first_seen TEXT, title TEXT, segments TEXT,
    units TEXT, notes TEXT NOT NULL DEFAULT '[]'
);

CREATE TABLE readings (
    version TEXT NOT NULL REFERENCES policies,
    reader TEXT NOT NULL,
    reading TEXT NOT NULL,
    PRIMARY KEY (version, reader)
);

CREATE TABLE parties (
    site INTEGER NOT NULL REFERENCES sites,
    domain TEXT, owner TEXT, role TEXT, policy_url TEXT, policy_found_by TEXT,
    version TEXT REFERENCES policies
);

CREATE TABLE findings (
    site INTEGER NOT NULL REFERENCES sites,
    kind TEXT, rule TEXT, party TEXT, domains TEXT, data_types TEXT, summary TEXT, evidence TEXT
);
