"""The operator's report: is the system learning, and is every layer alive?"""
