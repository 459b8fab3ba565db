// Uniqueness in Neo4j. Only ontogrow's nodes have an ontogrow_id, so nobody else's are bound.

CREATE CONSTRAINT ontogrow_ontology IF NOT EXISTS FOR (n:Ontology) REQUIRE n.ontogrow_id IS UNIQUE;
CREATE CONSTRAINT ontogrow_term IF NOT EXISTS FOR (n:Term) REQUIRE n.ontogrow_id IS UNIQUE;
CREATE CONSTRAINT ontogrow_name IF NOT EXISTS FOR (n:Name) REQUIRE n.ontogrow_id IS UNIQUE;
CREATE CONSTRAINT ontogrow_instance IF NOT EXISTS FOR (n:Instance) REQUIRE n.ontogrow_id IS UNIQUE;
CREATE CONSTRAINT ontogrow_suggestion IF NOT EXISTS FOR (n:Suggestion) REQUIRE n.ontogrow_id IS UNIQUE;
CREATE CONSTRAINT ontogrow_evidence IF NOT EXISTS FOR (n:Evidence) REQUIRE n.ontogrow_id IS UNIQUE;
CREATE CONSTRAINT ontogrow_document IF NOT EXISTS FOR (n:Document) REQUIRE n.ontogrow_id IS UNIQUE;
CREATE CONSTRAINT ontogrow_pattern IF NOT EXISTS FOR (n:Pattern) REQUIRE n.ontogrow_id IS UNIQUE;
CREATE CONSTRAINT ontogrow_run IF NOT EXISTS FOR (n:Run) REQUIRE n.ontogrow_id IS UNIQUE;
CREATE CONSTRAINT ontogrow_state IF NOT EXISTS FOR (n:Ontogrow) REQUIRE n.id IS UNIQUE;
