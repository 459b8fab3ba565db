// Labels that another ontology uses for a term of its own, as a label or an exact synonym.
MATCH (a:Term)-[x:HAS_NAME]->(n:Name)
WHERE x.scope = 'label' AND NOT a.obsolete AND n.key <> ''
WITH DISTINCT a, n
MATCH (n)<-[y:HAS_NAME]-(b:Term)
WHERE a.ontology <> b.ontology AND NOT b.obsolete
  AND (y.scope = 'exact' OR y.scope = 'label' AND a.id < b.id)
RETURN DISTINCT a.name AS name, a.id AS id, b.id AS other_id, b.name AS other_name
ORDER BY name, id, other_id
