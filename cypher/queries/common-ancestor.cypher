// The nearest term above two terms, which may be one of the two.
// $id: GO:0005634
// $other: GO:0005739
MATCH p = (a:Term {id: $id})-[:IS_A* SHORTEST 1..100]->(x:Term)
WITH a.name AS own_name, x.id AS above, x.name AS its_name, min(length(p)) AS steps
UNWIND [0, 1] AS up
WITH DISTINCT CASE WHEN up = 0 THEN $id ELSE above END AS id,
     CASE WHEN up = 0 THEN own_name ELSE its_name END AS name, up * steps AS first
MATCH q = (:Term {id: $other})-[:IS_A* SHORTEST 1..100]->(y:Term)
WITH id, name, first, y.id AS above_other, min(length(q)) AS second
WHERE id = above_other OR id = $other
RETURN id, name, first + CASE WHEN id = $other THEN 0 ELSE second END AS distance
ORDER BY distance, id
LIMIT 1
