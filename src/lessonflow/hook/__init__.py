"""What runs inside an agent's hook: standard library only, no lock, no socket, exit 0."""
