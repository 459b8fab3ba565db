// Every category, with the category above it and its exclusion group.
MATCH (c:Term)
WHERE c.mutex_group IS NOT NULL
RETURN c.mutex_group AS mutex_group, c.id AS id, c.name AS name, c.parent_category AS parent
ORDER BY mutex_group, id
