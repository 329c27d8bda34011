from django.urls import path

from labeling.training import api, views

pages = [
    path("model/", views.model, name="model"),
    path("model/status/", views.status, name="model-status"),
    path("model/train/", views.train_now, name="model-train"),
    path("model/serve-least-sure/", views.serve_least_sure, name="model-serve"),
    path("model/shares/", views.shares, name="model-shares"),
    path("model/charts/<slug:name>.svg", views.chart, name="model-chart"),
    path("model/doubts/", views.doubts, name="model-doubts"),
    path("model/runs/", views.runs, name="model-runs"),
    path("model/try/", views.try_text, name="model-try"),
    path("model/try/<int:job_id>/", views.trial, name="model-trial"),
    path("model/predictions/", views.predictions, name="model-predictions"),
    path("model/predictions/download/", views.download_predictions, name="model-download"),
]
calls = [
    path("runs/", api.Runs.as_view({"get": "list", "post": "create"})),
    path("runs/<int:number>/", api.Runs.as_view({"get": "retrieve"})),
    path("model/", api.Model.as_view({"get": "figures"})),
    path("model/embedding/", api.Model.as_view({"get": "embedding"})),
    path("model/uncertain/", api.Model.as_view({"get": "uncertain"})),
    path("model/doubts/", api.Model.as_view({"get": "doubts", "post": "review"})),
    path("shares/", api.Model.as_view({"get": "shares"})),
    path("predictions/", api.Predictions.as_view({"post": "create"})),
    path("predictions/export/", api.Predictions.as_view({"get": "download", "post": "start_export"})),
]
