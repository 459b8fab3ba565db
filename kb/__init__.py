"""The knowledge base: its folder, tables, graph, decisions and exports."""
