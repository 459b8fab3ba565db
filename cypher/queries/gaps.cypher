// The terms with the most suggestions still to review: where an ontology is thinnest.
MATCH (s:Suggestion {status: 'pending'})-[:TARGETS]->(t:Term)
RETURN t.id AS id, t.name AS name, count(s) AS suggestions, max(s.score) AS best_score
ORDER BY suggestions DESC, id
