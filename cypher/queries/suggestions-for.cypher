// The children, synonyms and links that are suggested for a term, best first.
// $id: GO:0005634
MATCH (:Term {id: $id})<-[t:TARGETS]-(s:Suggestion)
RETURN s.id AS id, s.kind AS kind, s.name AS name, t.role AS role, s.score AS score,
       s.status AS status
ORDER BY score DESC, id
