"""The Django app, with one folder for each capability."""
