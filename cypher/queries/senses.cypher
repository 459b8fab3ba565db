// Learned names that have a sense in each of two categories that exclude each other.
MATCH (i:Instance)-[:INSTANCE_OF]->(a:Term)-[:MUTEX_WITH]->(b:Term)<-[:INSTANCE_OF]-(j:Instance)
WHERE i.key = j.key
RETURN i.name AS name, a.name AS category, b.name AS rival
ORDER BY name, category, rival
