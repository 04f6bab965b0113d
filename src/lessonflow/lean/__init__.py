"""The standard library's C cores without the cost of importing their wrappers, for the hook."""
