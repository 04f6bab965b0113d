"""One adapter for each coding agent: its payloads, its settings and its transcripts."""
