// Obsolete, alternative and merged ids, with the terms that replace them.
MATCH (old:Term)-[:REPLACED_BY]->(t:Term)
RETURN old.id AS old_id, old.name AS old_name, t.id AS id, t.name AS name
ORDER BY old_id, id
