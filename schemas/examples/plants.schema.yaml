# yaml-language-server: $schema=../schema.schema.json
entities:
  plants:
    key: [plant_no]
    fields:
      plant_no:  {type: int}
      name:      {type: text(40), required: true, allowBlank: false}
      price:     {type: "decimal(7,2)", required: true, min: 0}
      in_stock:  {type: int, required: true, default: 0}
      potted_on: {type: date}
    checks:
      potted this century: year(potted_on) >= 2000
