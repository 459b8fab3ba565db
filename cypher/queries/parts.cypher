// The parts of a term, and their parts.
// $id: GO:0005634
MATCH p = (:Term {id: $id})<-[:PART_OF* SHORTEST 1..100]-(t:Term)
WITH t, min(length(p)) AS distance
WHERE t.id <> $id
RETURN t.id AS id, t.name AS name, distance
ORDER BY distance, id
