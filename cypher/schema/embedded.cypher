// The tables of the embedded graph. Neo4j has the same labels, relationship types and properties.

CREATE NODE TABLE Ontology(id STRING PRIMARY KEY, version STRING, source STRING, terms INT64);
CREATE NODE TABLE Term(
    id STRING PRIMARY KEY, name STRING, definition STRING, ontology STRING, namespace STRING,
    rank STRING, xrefs STRING[], obsolete BOOLEAN, current_id STRING,
    is_category BOOLEAN, is_seed BOOLEAN, mutex_group STRING, parent_category STRING
);
CREATE NODE TABLE Name(key STRING PRIMARY KEY);
CREATE NODE TABLE Instance(
    id STRING PRIMARY KEY, name STRING, key STRING, confidence DOUBLE, pmi DOUBLE,
    iteration INT64, is_seed BOOLEAN, status STRING
);
CREATE NODE TABLE Suggestion(
    id STRING PRIMARY KEY, kind STRING, name STRING, key STRING, ontology STRING,
    relation STRING, score DOUBLE, status STRING
);
CREATE NODE TABLE Evidence(id STRING PRIMARY KEY, method STRING, pattern STRING, sentence STRING);
CREATE NODE TABLE Document(id STRING PRIMARY KEY, title STRING);
CREATE NODE TABLE Pattern(id STRING PRIMARY KEY, text STRING, precision DOUBLE, iteration INT64);
CREATE NODE TABLE Run(id INT64 PRIMARY KEY, command STRING, settings STRING, version STRING);
// One node, which says what state of the knowledge base the graph shows.
CREATE NODE TABLE Ontogrow(id STRING PRIMARY KEY, state STRING);

CREATE REL TABLE IS_A(FROM Term TO Term, ontology STRING);
CREATE REL TABLE PART_OF(FROM Term TO Term, ontology STRING);
CREATE REL TABLE REPLACED_BY(FROM Term TO Term, ontology STRING);
CREATE REL TABLE RELATED_TO(
    FROM Term TO Term, FROM Instance TO Instance,
    relation STRING, ontology STRING, confidence DOUBLE
);
CREATE REL TABLE HAS_NAME(FROM Term TO Name, text STRING, scope STRING, ontology STRING);
CREATE REL TABLE MUTEX_WITH(FROM Term TO Term);
CREATE REL TABLE INSTANCE_OF(FROM Instance TO Term);
CREATE REL TABLE TARGETS(FROM Suggestion TO Term, role STRING);
CREATE REL TABLE SUPPORTED_BY(FROM Instance TO Evidence, FROM Suggestion TO Evidence);
CREATE REL TABLE IN_DOCUMENT(FROM Evidence TO Document);
CREATE REL TABLE PREDICTS(FROM Pattern TO Term);
