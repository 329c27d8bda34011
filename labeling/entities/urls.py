from django.urls import path

from labeling.entities import api, discovery_views, views

pages = [
    path("entities/", views.entity_list, name="entities"),
    path("entities/file/", views.upload, name="upload-entities"),
    path("entities/changes/", views.change, name="change-entities"),
    path("entities/<int:entity_id>/edit/", views.edit, name="edit-entity"),
    path("entities/discover/", discovery_views.discover, name="discover"),
    path("entities/discover/proposals/", discovery_views.decide, name="decide-proposals"),
    path("entities/draw/", views.draw, name="draw"),
]
calls = [
    path("entities/", api.Entities.as_view({"get": "list", "post": "create"})),
    path("entities/file/", api.EntityFile.as_view({"post": "create"})),
    path("entities/changes/", api.Entities.as_view({"post": "change"})),
    path("entities/<int:pk>/", api.Entities.as_view({"patch": "partial_update"})),
    path("proposals/", api.Proposals.as_view({"get": "list", "post": "discover"})),
    path("proposals/<int:pk>/", api.Proposals.as_view({"patch": "partial_update"})),
    path("proposals/accept/", api.Proposals.as_view({"post": "accept"})),
    path("proposals/merge/", api.Proposals.as_view({"post": "merge"})),
    path("proposals/reject/", api.Proposals.as_view({"post": "reject"})),
    path("proposals/restore/", api.Proposals.as_view({"post": "restore"})),
    path("draw/", api.Draw.as_view({"get": "retrieve", "post": "create", "delete": "destroy"})),
    path("draw/preview/", api.Draw.as_view({"post": "preview"})),
]
