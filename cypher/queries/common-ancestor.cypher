// The nearest term above two terms, which may be one of the two.
// $id: GO:0005634
// $other: GO:0005739
UNWIND [$id, $other] AS given
MATCH p = (s:Term {id: given})-[:IS_A* SHORTEST 1..100]->(t:Term)
WITH s.id AS origin, s.name AS own_name, t.id AS above, t.name AS its_name, min(length(p)) AS steps
UNWIND [0, 1] AS up
WITH CASE WHEN up = 0 THEN origin ELSE above END AS id,
     CASE WHEN up = 0 THEN own_name ELSE its_name END AS name,
     min(CASE WHEN origin = $id THEN up * steps END) AS first,
     min(CASE WHEN origin = $other THEN up * steps END) AS second
WHERE first IS NOT NULL AND second IS NOT NULL
RETURN id, name, first + second AS distance
ORDER BY distance, id
LIMIT 1
