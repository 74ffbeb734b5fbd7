<?xml version="1.0"?>
<schema name="Nursery">
  <entities>
    <entity name="Growers">
      <fields>
        <field name="GrowerNo" type="INT" required="true" minimum="1"/>
        <field name="FarmName" type="STRING" required="true" maximumLength="30" allowBlank="false"/>
        <field name="Hectares" type="DOUBLE" minimum="0" maximum="500"/>
        <field name="Region" type="STRING" defaultValueExpression="'north'"/>
      </fields>
    </entity>
  </entities>
</schema>
