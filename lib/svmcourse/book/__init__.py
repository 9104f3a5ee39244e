"""The course files and the Sphinx extensions. Importing this package does not load Sphinx."""
