import os
import time

import httpx
import neo4j

from ontogrow import KnowledgeBase

ACCEPTED = "MATCH (s:Suggestion {status: 'accepted'}) RETURN s.id ORDER BY s.id"


def test_decisions_reach_a_server_without_a_query(request, knowledge, cli, serving):
    server = request.getfixturevalue("neo4j_server")
    KnowledgeBase(knowledge.folder.root, neo4j=server.address).publish_decisions()
    login = (os.environ["NEO4J_USERNAME"], server.password)
    with neo4j.GraphDatabase.driver(server.address, auth=login) as driver:

        def accepted():
            return [item for (item,) in driver.execute_query(ACCEPTED, database_="neo4j").records]

        cli("review", "accept", "rash")
        assert accepted() == ["rash"]
        with serving() as (_, url), httpx.Client(base_url=url, trust_env=False, timeout=60) as web:
            web.post("api/accept", json={"ids": ["velmar"]}).raise_for_status()
            for _ in range(600):
                if len(accepted()) == 2:
                    break
                time.sleep(0.1)
            assert accepted() == ["rash", "velmar"]
            question = {"name": "ancestors", "parameters": {"id": "pneumonia"}}
            assert "lung disease" in web.post("api/query", json=question).json()["rows"][0]
