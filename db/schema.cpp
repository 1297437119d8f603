#include "db/schema.h"

#include <array>

#include "db/format3_migration.h"

namespace pitwall {
namespace {

constexpr std::string_view format1 = R"sql(
CREATE TABLE sources (
  key          TEXT PRIMARY KEY,  -- a folder of result files, FOLDER/* for its loose logs, or an archive
  import_path  TEXT NOT NULL,     -- what the user chose to import
  stamp        TEXT NOT NULL,     -- of its files; empty if it must be read again
  round        TEXT NOT NULL,     -- as the user gave it
  logs         TEXT NOT NULL,     -- JSON array of paths, relative to the folder
  duplicate_of TEXT NOT NULL      -- where its runs were imported from first, if anywhere
) STRICT, WITHOUT ROWID;

CREATE TABLE systems (
  id                    INTEGER PRIMARY KEY,
  key                   TEXT NOT NULL UNIQUE,
  system                TEXT NOT NULL,
  name                  TEXT NOT NULL,
  platform              TEXT NOT NULL,
  nodes                 INTEGER,
  accelerators_per_node INTEGER,
  accelerator_model     TEXT NOT NULL,
  form_factor           TEXT NOT NULL,
  memory_gb             INTEGER,
  interconnect          TEXT NOT NULL,
  inferred              TEXT NOT NULL,  -- names of fields, parted by commas
  description           TEXT NOT NULL   -- JSON object, as submitted
) STRICT;

CREATE TABLE results (
  id              INTEGER PRIMARY KEY AUTOINCREMENT,
  key             TEXT NOT NULL UNIQUE,
  source_key      TEXT REFERENCES sources,
  system_id       INTEGER NOT NULL REFERENCES systems,
  from_catalog    INTEGER NOT NULL DEFAULT 0,  -- loaded with the catalogue, so it outlives its source
  catalogued      INTEGER NOT NULL,
  fingerprint     TEXT NOT NULL,
  origin          TEXT NOT NULL,
  suite           TEXT NOT NULL,
  round           TEXT NOT NULL,
  division        TEXT NOT NULL,
  category        TEXT NOT NULL,
  submitter       TEXT NOT NULL,
  benchmark       TEXT NOT NULL,
  scenario        TEXT NOT NULL,
  preset          TEXT NOT NULL,
  dataset         TEXT NOT NULL,
  precision       TEXT NOT NULL,
  global_batch    INTEGER,
  metric          TEXT NOT NULL,
  unit            TEXT NOT NULL,
  lower_is_better INTEGER NOT NULL,
  status          TEXT NOT NULL,
  value           REAL,
  scaling_factor  REAL,
  energy_joules   REAL,
  samples         REAL,
  path            TEXT NOT NULL,
  run_count       INTEGER NOT NULL  -- so that listing results need not read their runs
) STRICT;
CREATE INDEX results_by_source ON results (source_key);
CREATE INDEX results_by_system ON results (system_id);
CREATE INDEX results_by_fingerprint ON results (fingerprint);

CREATE TABLE runs (
  result_id         INTEGER NOT NULL REFERENCES results ON DELETE CASCADE,
  number            INTEGER NOT NULL,
  file              TEXT NOT NULL,
  line              INTEGER NOT NULL,
  start_ms          REAL,
  duration_ms       REAL,
  outcome           TEXT NOT NULL,
  role              TEXT NOT NULL,
  value             REAL,
  reached_target    INTEGER,
  samples           REAL,
  convergence_point REAL,
  evaluation_ms     REAL,
  energy_joules     REAL,
  PRIMARY KEY (result_id, number)
) STRICT, WITHOUT ROWID;

-- The bulky parts stand apart, so that listing results does not page through them.
CREATE TABLE result_details (
  result_id INTEGER PRIMARY KEY REFERENCES results ON DELETE CASCADE,
  settings  TEXT NOT NULL,  -- JSON object: those on which all runs agree
  warnings  TEXT NOT NULL   -- JSON array
) STRICT;

CREATE TABLE run_details (
  result_id INTEGER NOT NULL REFERENCES results ON DELETE CASCADE,
  number    INTEGER NOT NULL,
  settings  TEXT NOT NULL,  -- JSON object: the run's own
  curve     TEXT NOT NULL,  -- JSON array of [seconds, value, epoch, samples, step, metric], less trailing nulls
  PRIMARY KEY (result_id, number)
) STRICT;

-- Users' edits hang on keys rather than rows, so that they survive any re-import.
CREATE TABLE annotations (
  result_key   TEXT PRIMARY KEY,
  published_id TEXT NOT NULL,
  note         TEXT NOT NULL,
  tags         TEXT NOT NULL  -- JSON array
) STRICT, WITHOUT ROWID;

CREATE TABLE corrections (
  system_key TEXT NOT NULL,
  field      TEXT NOT NULL,
  value      TEXT NOT NULL,
  PRIMARY KEY (system_key, field)
) STRICT, WITHOUT ROWID;

-- The keys of deleted results, so that their edits follow the same runs to another path.
CREATE TABLE former_keys (
  fingerprint TEXT PRIMARY KEY,
  result_key  TEXT NOT NULL,
  system_key  TEXT NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE views (
  name    TEXT PRIMARY KEY,  -- empty for the one that the window last showed
  options TEXT NOT NULL      -- JSON array of the command line's options, each as NAME=VALUE
) STRICT, WITHOUT ROWID;

-- Counts the changes to results and edits, so that an open window notices those of other processes.
CREATE TABLE revision (number INTEGER NOT NULL) STRICT;
INSERT INTO revision VALUES (0);

CREATE TABLE nodes (
  name        TEXT PRIMARY KEY,
  profile     TEXT NOT NULL,  -- JSON object
  description TEXT NOT NULL   -- JSON object, from its last check
) STRICT, WITHOUT ROWID;

CREATE TABLE launches (
  id            INTEGER PRIMARY KEY AUTOINCREMENT,
  spec          TEXT NOT NULL,  -- JSON object
  folder        TEXT NOT NULL,
  created_ms    INTEGER NOT NULL,
  sweep         INTEGER,        -- the id of its sweep's first launch
  label         TEXT NOT NULL,
  state         TEXT NOT NULL,
  status        TEXT NOT NULL,  -- JSON object
  planned_steps INTEGER,
  steps_done    INTEGER NOT NULL DEFAULT 0,
  device        TEXT NOT NULL DEFAULT '',
  result_id     INTEGER REFERENCES results ON DELETE SET NULL
) STRICT;
CREATE INDEX launches_by_result ON launches (result_id);
)sql";

constexpr std::string_view format2 = R"sql(
ALTER TABLE results ADD COLUMN readings TEXT NOT NULL DEFAULT '{}';       -- JSON object of numbers
ALTER TABLE result_details ADD COLUMN sweep TEXT NOT NULL DEFAULT '[]';   -- JSON array of such objects
ALTER TABLE sources ADD COLUMN table_options TEXT NOT NULL DEFAULT '{}';  -- JSON object, as the user gave them
)sql";

constexpr std::string_view format3 = R"sql(
-- The same in every database. fillFormat3 creates its unique index, once every row has one.
ALTER TABLE results ADD COLUMN ref TEXT NOT NULL DEFAULT '';
ALTER TABLE results ADD COLUMN provenance TEXT NOT NULL DEFAULT 'log';
ALTER TABLE results ADD COLUMN measured_at_ms INTEGER;                    -- since the Unix epoch
-- JSON array of [name, value, whether it defines the work, whether a sweep varied it]
ALTER TABLE results ADD COLUMN parameters TEXT NOT NULL DEFAULT '[]';
ALTER TABLE result_details ADD COLUMN checks TEXT NOT NULL DEFAULT '[]';  -- JSON array of [name, verdict, explanation]
ALTER TABLE systems ADD COLUMN machine TEXT NOT NULL DEFAULT '';          -- the nodes' names, sorted, with commas
ALTER TABLE launches ADD COLUMN coordinates TEXT NOT NULL DEFAULT '[]';   -- its place in its sweep, as parameters

-- The refs that a result had before its logs or its figure changed, so that views and scripts still find it. They
-- outlive the result's row, since it may be imported again.
CREATE TABLE former_refs (
  ref         TEXT PRIMARY KEY,
  current_ref TEXT NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX former_refs_by_current ON former_refs (current_ref);

-- The suites whose published results have been loaded, and a stamp of the catalogue that they came from.
CREATE TABLE catalogs (suite TEXT PRIMARY KEY, stamp TEXT NOT NULL) STRICT, WITHOUT ROWID;

-- The result IDs that come with the catalogue. They stand apart from annotations, so that a reload can correct them.
CREATE TABLE listed_ids (
  result_id INTEGER PRIMARY KEY REFERENCES results ON DELETE CASCADE,
  listed_id TEXT NOT NULL
) STRICT;

-- What MLCommons' checkers found. It outlives a re-import, and the digests tell whether it still describes the logs.
CREATE TABLE checker_reports (
  result_id       INTEGER PRIMARY KEY REFERENCES results ON DELETE CASCADE,
  round           TEXT NOT NULL,  -- whose rules were applied
  package_version TEXT NOT NULL,  -- of mlperf-logging
  checked_at_ms   INTEGER NOT NULL
) STRICT;

CREATE TABLE checked_logs (
  result_id INTEGER NOT NULL REFERENCES checker_reports ON DELETE CASCADE,
  number    INTEGER NOT NULL,
  file      TEXT NOT NULL,
  stamp     TEXT NOT NULL,  -- of the file or its archive
  digest    TEXT NOT NULL,  -- of its contents
  PRIMARY KEY (result_id, number)
) STRICT, WITHOUT ROWID;

CREATE TABLE findings (
  result_id INTEGER NOT NULL REFERENCES checker_reports ON DELETE CASCADE,
  number    INTEGER NOT NULL,
  checker   TEXT NOT NULL,
  verdict   TEXT NOT NULL,
  log       INTEGER,           -- a number in checked_logs, or NULL for the whole result
  line      INTEGER NOT NULL,  -- 0 if there is none
  message   TEXT NOT NULL,
  PRIMARY KEY (result_id, number)
) STRICT, WITHOUT ROWID;

-- The lines of each node's last check.
CREATE TABLE node_checks (
  node          TEXT NOT NULL REFERENCES nodes ON DELETE CASCADE,
  number        INTEGER NOT NULL,
  checked_at_ms INTEGER NOT NULL,
  name          TEXT NOT NULL,
  verdict       TEXT NOT NULL,
  detail        TEXT NOT NULL,
  peers         TEXT NOT NULL,  -- JSON array of the other nodes that took part
  PRIMARY KEY (node, number)
) STRICT, WITHOUT ROWID;

-- Covers the query with which listResults reads the systems, so that it need not page through their descriptions.
-- That query must use the same last expression.
CREATE INDEX systems_listed ON systems (
  id, key, system, name, platform, nodes, accelerators_per_node, accelerator_model, form_factor, memory_gb,
  interconnect, inferred, machine,
  iif(json_valid(description), json_extract(description,
    '$.accelerator_interconnect_expected', '$.accelerator_interconnect_topology', '$.accelerator_model_name',
    '$.framework', '$.host_memory_capacity', '$.host_processor_model_name', '$.hw_notes',
    '$.total_accelerators'), NULL)
);
)sql";

constexpr std::string_view format4 = R"sql(
CREATE TABLE bundles (
  source     TEXT PRIMARY KEY,  -- "Bundle: NAME", under which it is listed as an import
  created_ms INTEGER NOT NULL   -- of the newest bundle of that name that was imported
) STRICT, WITHOUT ROWID;

-- What a bundle last set each edit to. An edit that has another value now is the user's own.
CREATE TABLE bundle_edits (
  source    TEXT NOT NULL REFERENCES bundles ON DELETE CASCADE,
  result_id INTEGER NOT NULL REFERENCES results ON DELETE CASCADE,
  field     TEXT NOT NULL,  -- note, result_id, tag:TAG or system:FIELD
  value     TEXT NOT NULL,
  PRIMARY KEY (result_id, source, field)
) STRICT, WITHOUT ROWID;

-- The same for views, and for the files of posts and of the brand.
CREATE TABLE bundle_items (
  source TEXT NOT NULL REFERENCES bundles ON DELETE CASCADE,
  name   TEXT NOT NULL,  -- views/NAME, posts/FOLDER/FILE or brand/FILE
  digest TEXT NOT NULL,
  PRIMARY KEY (source, name)
) STRICT, WITHOUT ROWID;

-- The copies of bundles that hold logs.
CREATE TABLE bundle_archives (
  path   TEXT PRIMARY KEY,
  source TEXT NOT NULL
) STRICT, WITHOUT ROWID;
)sql";

}  // namespace

std::span<const Migration> schemaMigrations() {
  static constexpr std::array migrations{Migration{format1}, Migration{format2}, Migration{format3, fillFormat3},
                                         Migration{format4}};
  return migrations;
}

}  // namespace pitwall
