// The names that teach a category: those it started with, and those it learned.
// $category: GO:0043226
MATCH (:Term {id: $category})<-[:INSTANCE_OF]-(i:Instance)
WHERE i.is_seed
RETURN i.name AS name, i.iteration AS iteration, i.pmi AS pmi
ORDER BY iteration, pmi DESC, name
