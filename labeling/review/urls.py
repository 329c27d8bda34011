from django.urls import path

from labeling.review import api, views

pages = [
    path("review/", views.review, name="review"),
    path("review/<int:question_id>/", views.question, name="review-question"),
    path("review/<int:question_id>/decision/", views.decision, name="review-decision"),
    path("review/<int:question_id>/<slug:action>/", views.act, name="review-action"),
]
calls = [
    path("review/", api.Review.as_view({"get": "list"})),
    path("review/<int:pk>/", api.Review.as_view({"get": "retrieve"})),
    path("review/<int:pk>/decision/", api.Review.as_view({"post": "decide"})),
    path("review/<int:pk>/<slug:step>/", api.Review.as_view({"post": "act"})),
]
