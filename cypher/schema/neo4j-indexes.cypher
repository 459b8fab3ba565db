// Look-ups in Neo4j. These are built after the first write, which is faster than during it.

CREATE INDEX ontogrow_term_id IF NOT EXISTS FOR (n:Term) ON (n.id);
CREATE INDEX ontogrow_term_name IF NOT EXISTS FOR (n:Term) ON (n.name);
CREATE INDEX ontogrow_term_category IF NOT EXISTS FOR (n:Term) ON (n.mutex_group);
CREATE INDEX ontogrow_name_key IF NOT EXISTS FOR (n:Name) ON (n.key);
CREATE INDEX ontogrow_instance_id IF NOT EXISTS FOR (n:Instance) ON (n.id);
CREATE INDEX ontogrow_suggestion_id IF NOT EXISTS FOR (n:Suggestion) ON (n.id);
CREATE INDEX ontogrow_document_id IF NOT EXISTS FOR (n:Document) ON (n.id);
CALL db.awaitIndexes(3600);
