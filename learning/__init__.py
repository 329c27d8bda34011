"""Text features, learners, selection and evaluation, with no Django and no Celery."""
