// The terms that have a name as label or synonym, in any case, spelling or number.
// $name: nucleus
MATCH (:Name {key: $name})<-[n:HAS_NAME]-(t:Term)
RETURN t.id AS id, t.name AS name, n.text AS matched, n.scope AS scope, t.obsolete AS obsolete
ORDER BY obsolete, id, matched, scope
