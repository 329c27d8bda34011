from django.urls import path

from labeling.jobs import api, views

pages = [
    path("jobs/", views.job_list, name="jobs"),
    path("jobs/<int:job_id>/", views.job_progress, name="job-progress"),
]
calls = [
    path("jobs/", api.Jobs.as_view({"get": "list"})),
    path("jobs/<int:pk>/", api.Jobs.as_view({"get": "retrieve"})),
]
