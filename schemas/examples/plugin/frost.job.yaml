plugins: target
loads:
  - table: frost_alerts
    source: sensors.jsonl
    create: true
    steps:
      - filter: site == 'glasshouse'
      - processor: gap filler
        with: {key: bed, field: celsius, default value: 15.0}
      - filter: fahrenheit(celsius) < 40
        name: near frost
