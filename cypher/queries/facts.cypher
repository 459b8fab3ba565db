// What was learned for a category, best first.
// $category: GO:0043226
MATCH (:Term {id: $category})<-[:INSTANCE_OF]-(i:Instance)
WHERE i.iteration > 0
RETURN i.name AS name, i.confidence AS confidence, i.iteration AS iteration, i.is_seed AS is_seed
ORDER BY confidence DESC, name
