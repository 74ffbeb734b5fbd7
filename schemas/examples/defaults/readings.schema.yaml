entities:
  readings:
    fields:
      id:      {type: int, required: true}
      sealed:  {type: boolean, default: false}
      place:   {type: text, default: greenhouse}
      grade:   {type: char, default: C}
      tray:    {type: byte, default: 1}
      shelf:   {type: short, defaultExpression: tray * 100}
      seeds:   {type: int, default: 250}
      serial:  {type: long, default: 5000000000}
      litres:  {type: float, default: 1.5}
      lux:     {type: double, default: 800}
      cost:    {type: decimal, default: 0.10}
      spores:  {type: big_integer, default: 100000000000000000000}
      sown:    {type: date, defaultExpression: "toInstant('2026-03-20T09:00Z')"}
      watered: {type: time, default: "07:00"}
      checked: {type: datetime, defaultExpression: "addDays(sown, 1)"}
