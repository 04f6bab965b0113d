"""Why a tool call failed: noise, ordinary work or a lesson with a named cause."""
