from django.urls import path

from labeling.annotate import api, views

pages = [
    path("label/", views.label, name="label"),
    path("answers/", views.answers, name="answers"),
    path("answers/<int:card_id>/", views.label, name="revise"),
]
calls = [
    path("next/", api.Cards.as_view({"post": "next"})),
    path("hand/", api.Cards.as_view({"post": "hand"}, pagination_class=None)),
    path("answers/", api.Cards.as_view({"get": "list", "post": "answer"})),
    path("cards/<int:pk>/targets/", api.Cards.as_view({"post": "add_target"})),
    path("pass/", api.Cards.as_view({"put": "choose_pass"})),
]
