// The terms directly below a term.
// $id: GO:0005634
MATCH (:Term {id: $id})<-[:IS_A]-(t:Term)
RETURN t.id AS id, t.name AS name
ORDER BY id
