from django.urls import path

from labeling.gold import api, views

pages = [
    path("gold/", views.gold, name="gold"),
    path("gold/exports/<int:job_id>/", views.export_file, name="export-file"),
    path("gold/releases/", views.releases, name="releases"),
    path("gold/releases/<int:number>/download/", views.release_file, name="release-file"),
    path("gold/releases/<int:number>/delete/", views.remove_release, name="delete-release"),
    path("gold/statistics/", views.dataset_statistics, name="statistics"),
]
calls = [
    path("gold/", api.Exports.as_view({"get": "preview"})),
    path("exports/", api.Exports.as_view({"post": "create"})),
    path("exports/<int:job_id>/", api.Exports.as_view({"get": "retrieve"})),
    path("releases/", api.Releases.as_view({"get": "list", "post": "create"})),
    path("releases/<int:number>/", api.Releases.as_view({"get": "retrieve", "delete": "destroy"})),
    path("releases/<int:number>/download/", api.Releases.as_view({"get": "download"})),
    path("statistics/", api.Statistics.as_view({"get": "retrieve", "post": "create"})),
]
