# yaml-language-server: $schema=../../job.schema.json
migrations: sql
defaults: {mode: upsert, maxRejects: 0}
loads:
  - table: sowings
    source: ${SOWINGS:-sowings.csv}
    steps:
      - default: trays = 1
  - {table: beds, source: beds.csv}
