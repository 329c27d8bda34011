from django.urls import path

from labeling.annotate import api

pages = []
calls = [
    path("next/", api.Cards.as_view({"post": "next"}), name="api-next"),
    path("answers/", api.Cards.as_view({"get": "list", "post": "answer"}), name="api-answers"),
    path("cards/<int:pk>/targets/", api.Cards.as_view({"post": "add_target"})),
    path("pass/", api.Cards.as_view({"put": "choose_pass"})),
]
