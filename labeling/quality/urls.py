from django.urls import path

from labeling.quality import api, views

pages = [
    path("quality/", views.quality, name="quality"),
    path("quality/members/<int:member_id>/", views.standing, name="quality-member"),
]
calls = [path("quality/", api.Quality.as_view({"get": "list"}))]
