// Why a name was promoted: its categories, with the patterns and sentences behind each.
// $name: nucleus
MATCH (c:Term)<-[:INSTANCE_OF]-(i:Instance {key: $name})-[:SUPPORTED_BY]->(e:Evidence)
OPTIONAL MATCH (e)-[:IN_DOCUMENT]->(d:Document)
RETURN c.name AS category, i.confidence AS confidence, i.iteration AS iteration,
       e.method AS method, e.pattern AS pattern, d.id AS document, e.sentence AS sentence
ORDER BY confidence DESC, category, method, document, sentence
