// Look up one term.
// $id: GO:0005634
MATCH (t:Term {id: $id})
RETURN t.id AS id, t.name AS name, t.ontology AS ontology, t.namespace AS namespace,
       t.rank AS rank, t.obsolete AS obsolete, t.definition AS definition, t.xrefs AS xrefs
