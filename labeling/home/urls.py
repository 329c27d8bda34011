from django.urls import path

from labeling.home import api, views

pages = [path("", views.home, name="home")]
calls = [path("progress/", api.StudyProgress.as_view({"get": "retrieve"}))]
outside = [path("healthz", views.healthz)]
