// All the terms above a term, nearest first.
// $id: GO:0005634
MATCH p = (:Term {id: $id})-[:IS_A* SHORTEST 1..100]->(t:Term)
WITH t, min(length(p)) AS distance
WHERE t.id <> $id
RETURN t.id AS id, t.name AS name, distance
ORDER BY distance, id
