from django.urls import path

from labeling.compare import api, views

pages = [
    path("methods/", views.compare, name="compare"),
    path("methods/learner/", views.choose_learner, name="choose-learner"),
    path("methods/<int:comparison_id>/", views.compare, name="comparison"),
    path("methods/<int:comparison_id>/delete/", views.delete, name="delete-comparison"),
    path("methods/<int:comparison_id>/table.csv", views.table, {"extension": "csv"}, name="comparison-csv"),
    path("methods/<int:comparison_id>/table.tex", views.table, {"extension": "tex"}, name="comparison-latex"),
    path("methods/<int:comparison_id>/<slug:name>.svg", views.chart, name="comparison-chart"),
]
calls = [
    path("methods/", api.Methods.as_view({"get": "list"})),
    path("learner/", api.Methods.as_view({"put": "update"})),
    path("comparisons/", api.Comparisons.as_view({"get": "list", "post": "create"})),
    path("comparisons/<int:pk>/", api.Comparisons.as_view({"get": "retrieve", "delete": "destroy"})),
    path("comparisons/<int:pk>/table.csv", api.Comparisons.as_view({"get": "csv"})),
    path("comparisons/<int:pk>/table.tex", api.Comparisons.as_view({"get": "latex"})),
]
