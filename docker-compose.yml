# Neo4j and the web app, reachable from this machine only. See docs/neo4j.md.
name: ontogrow

services:
  neo4j:
    image: neo4j:5.26
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?set NEO4J_PASSWORD to 8 or more characters, without a slash}
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_server_memory_heap_max__size: 2g
      NEO4J_server_memory_pagecache_size: 2g
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    volumes:
      - neo4j-data:/data
      - neo4j-logs:/logs
    healthcheck:
      test: [CMD, wget, --quiet, --spider, "http://localhost:7474"]
      interval: 5s
      timeout: 5s
      retries: 12
      start_period: 60s

  app:
    build: .
    entrypoint: [ontogrow, --neo4j, "bolt://neo4j:7687"]
    # Inside the container this is not loopback, so the app asks for the token that it prints.
    command: [serve, --host, 0.0.0.0, --port, "8000"]
    init: true
    environment:
      NEO4J_USERNAME: neo4j
      NEO4J_PASSWORD: ${NEO4J_PASSWORD}
      ONTOGROW_TOKEN: ${ONTOGROW_TOKEN:-}
    ports:
      - 127.0.0.1:8000:8000
    volumes:
      - knowledge:/data
      - ${ONTOGROW_INPUT:-./examples}:/input:ro
    depends_on:
      neo4j:
        condition: service_healthy

volumes:
  knowledge:
  neo4j-data:
  neo4j-logs:
