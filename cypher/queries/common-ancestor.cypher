// The nearest term above two terms, which may be one of the two.
// $id: GO:0005634
// $other: GO:0005739
UNWIND [$id, $other] AS given
MATCH p = (s:Term {id: given})-[:IS_A* SHORTEST 1..100]->(t:Term)
WITH s, t, min(length(p)) AS steps
UNWIND [true, false] AS itself
WITH s.id AS origin,
     CASE WHEN itself THEN s.id ELSE t.id END AS id,
     CASE WHEN itself THEN s.name ELSE t.name END AS name,
     CASE WHEN itself THEN 0 ELSE steps END AS far
WITH origin, id, name, min(far) AS nearest
WITH id, name, count(origin) AS origins, sum(nearest) AS distance
WHERE origins = 2 OR $id = $other
RETURN id, name, distance
ORDER BY distance, id
LIMIT 1
