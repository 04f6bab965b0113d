"""How the flows are run: the server, schedules, the webhook receiver and CI templates."""
