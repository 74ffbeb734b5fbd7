migrate:
  from: ${OLD_DB:-jdbc:sqlite:schemas/examples/garden.db}
  names: snake
  settings:
    Sowing:
      where: sown >= '2026-01-01'
      types: {trays: short}
      steps:
        - check: trays > 0
