// A term's label and synonyms.
// $id: GO:0005634
MATCH (:Term {id: $id})-[n:HAS_NAME]->(:Name)
RETURN n.text AS text, n.scope AS scope, n.ontology AS ontology
ORDER BY text, scope
