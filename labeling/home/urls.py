from django.urls import path

from labeling.home import views

pages = [path("", views.home, name="home")]
outside = [path("healthz", views.healthz)]
