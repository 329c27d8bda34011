from django.urls import path

from labeling.agreement import api, views

pages = [
    path("agreement/", views.agreement, name="agreement"),
    path("agreement/<str:level>/<str:name>.svg", views.chart, name="agreement-chart"),
    path("agreement/<str:level>/<str:part>/", views.full_list, name="agreement-list"),
]
calls = [
    path("agreement/", api.Agreement.as_view({"get": "headline"})),
    path("agreement/<str:level>/", api.Agreement.as_view({"get": "details"})),
]
