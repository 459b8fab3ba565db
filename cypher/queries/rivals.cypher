// The categories that exclude a category.
// $category: GO:0043226
MATCH (:Term {id: $category})-[:MUTEX_WITH]-(t:Term)
RETURN t.id AS id, t.name AS name, t.mutex_group AS mutex_group
ORDER BY id
