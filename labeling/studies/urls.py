from django.urls import path

from labeling.studies import api, views

pages = [
    path("settings/", views.study_settings, name="settings"),
    path("settings/labels/", views.new_label, name="new-label"),
    path("settings/labels/<int:label_id>/", views.edit_label, name="edit-label"),
    path("guidelines/", views.guidelines, name="guidelines"),
    path("guidelines/<int:version>/", views.guidelines, name="guidelines-version"),
    path("guidelines/edit/", views.edit_guidelines, name="edit-guidelines"),
    path("log/", views.log, name="log"),
]
calls = [
    path("", api.Settings.as_view({"get": "retrieve", "patch": "partial_update"}), name="api-study"),
    path("labels/", api.Labels.as_view({"get": "list", "post": "create"})),
    path("labels/<int:pk>/", api.Labels.as_view({"patch": "partial_update", "delete": "destroy"})),
    path("guidelines/", api.GuidelineVersions.as_view({"get": "list", "post": "create"})),
    path("members/", api.Members.as_view({"get": "list"})),
    path("members/<int:pk>/", api.Members.as_view({"patch": "partial_update"})),
    path("log/", api.Log.as_view({"get": "list"})),
]
outside = [
    path("", views.study_list, name="studies"),
    path("new/", views.new_study, name="new-study"),
    path("api/studies/", api.Studies.as_view({"get": "list", "post": "create"})),
]
