// The contexts that predict a category, most precise first.
// $category: GO:0043226
MATCH (:Term {id: $category})<-[:PREDICTS]-(p:Pattern)
RETURN p.text AS pattern, p.precision AS precision, p.iteration AS iteration
ORDER BY precision DESC, pattern
