"""The deployment: command line, settings, URLs, the Celery app and the supervisor."""
