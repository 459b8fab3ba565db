// The relations learned between facts, best first.
MATCH (a:Instance)-[r:RELATED_TO]->(b:Instance)
RETURN a.name AS subject, r.relation AS relation, b.name AS object, r.confidence AS confidence
ORDER BY confidence DESC, subject, relation, object
