// The nearest term above two terms, which may be one of the two.
// $id: GO:0005634
// $other: GO:0005739
MATCH p = (:Term {id: $id})-[:IS_A*0..100]->(t:Term)
WITH t, min(length(p)) AS first
MATCH q = (:Term {id: $other})-[:IS_A*0..100]->(u:Term)
WITH t, first, u, min(length(q)) AS second
WHERE t.id = u.id
RETURN t.id AS id, t.name AS name, first + second AS distance
ORDER BY distance, id
LIMIT 1
