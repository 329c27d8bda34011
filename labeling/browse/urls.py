from django.urls import path

from labeling.browse import api, views

pages = [
    path("tweets/", views.tweet_list, name="tweets"),
    path("tweets/actions/", views.act, name="act-on-tweets"),
    path("tweets/<int:tweet_id>/", views.tweet_page, name="tweet"),
    path("tweets/targets/<int:target_id>/", views.exclude_target, name="exclude-target"),
    path("entities/<int:entity_id>/", views.entity_page, name="entity"),
]
calls = [
    path("tweets/", api.Tweets.as_view({"get": "list"})),
    path("tweets/actions/", api.Tweets.as_view({"post": "act"})),
    path("tweets/<int:pk>/", api.Tweets.as_view({"get": "retrieve"})),
    path("targets/", api.Targets.as_view({"get": "list"})),
    path("targets/<int:pk>/", api.Targets.as_view({"put": "update"})),
    path("votes/", api.Votes.as_view({"get": "list"})),
    path("entities/<int:pk>/figures/", api.EntityFigures.as_view({"get": "retrieve"})),
]
