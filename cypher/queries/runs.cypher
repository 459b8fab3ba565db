// The commands that changed the knowledge base, in order.
MATCH (r:Run)
RETURN r.id AS id, r.command AS command, r.settings AS settings, r.version AS version
ORDER BY id
