"""The task graph: gate, parents, dependents and dispatch."""
