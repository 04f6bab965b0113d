"""Getting lessons to people: the wiki, notices and the check that nothing is overdue."""
