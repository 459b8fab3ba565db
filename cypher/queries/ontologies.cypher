// The loaded ontologies.
MATCH (o:Ontology)
RETURN o.id AS id, o.version AS version, o.terms AS terms, o.source AS source
ORDER BY id
