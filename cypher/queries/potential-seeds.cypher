// The names and synonyms below a category, from which its seeds are chosen.
// $category: GO:0043226
MATCH (:Term {id: $category})<-[:IS_A* SHORTEST 1..100]-(t:Term)
WITH DISTINCT t
WHERE NOT t.obsolete AND t.id <> $category
MATCH (t)-[n:HAS_NAME]->(:Name)
RETURN n.text AS name, n.scope AS scope, t.id AS term
ORDER BY term, name, scope
