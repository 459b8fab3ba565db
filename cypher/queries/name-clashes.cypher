// Labels that another ontology uses for a term of its own, as a label or an exact synonym.
MATCH (a:Term)-[x:HAS_NAME {scope: 'label'}]->(n:Name)<-[y:HAS_NAME]-(b:Term)
WHERE a.ontology <> b.ontology AND NOT a.obsolete AND NOT b.obsolete AND n.key <> ''
  AND (y.scope = 'exact' OR y.scope = 'label' AND a.id < b.id)
RETURN DISTINCT a.name AS name, a.id AS id, b.id AS other_id, b.name AS other_name
ORDER BY name, id, other_id
