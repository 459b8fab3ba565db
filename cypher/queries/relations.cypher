// Every link from a term to another: parents, wholes and other relations.
// $id: GO:0005634
MATCH (:Term {id: $id})-[r:IS_A|PART_OF|RELATED_TO|REPLACED_BY]->(t:Term)
RETURN coalesce(r.relation, toLower(label(r))) AS relation, t.id AS id, t.name AS name,
       r.ontology AS ontology
ORDER BY relation, id
