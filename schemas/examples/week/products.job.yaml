loads:
  - table: product
    source: ${DAY}.csv
    mode: sync
    key: sku
    retire: active = false
    newer: changed
    map: {name: [name, title]}
    clean: price = replace(price, ' EUR', '')
    steps:
      - set: from_load = loadId()
    skipFooter: 1
    expect:
      - read == footer(2)
      - sum(price) == footer(3)
