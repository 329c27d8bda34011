from django.urls import path

from labeling.intake import api, views

pages = [
    path("imports/", views.import_list, name="imports"),
    path("imports/<int:import_id>/", views.import_page, name="import"),
    path("imports/<int:import_id>/remove/", views.remove_import, name="remove-import"),
]
calls = [
    path("imports/", api.Imports.as_view({"get": "list", "post": "create"})),
    path("imports/<int:pk>/", api.OneImport.as_view({"get": "retrieve", "delete": "destroy"})),
    path("imports/<int:pk>/preview/", api.OneImport.as_view({"post": "preview"})),
    path("imports/<int:pk>/start/", api.OneImport.as_view({"post": "start"})),
    path("imports/<int:pk>/left-out/", api.LeftOutRows.as_view({"get": "list"})),
]
