from django.urls import path

from annotator.reports import round_page, views

urlpatterns = [
    path("p/<slug:slug>/rounds/", views.rounds, name="rounds"),
    path("p/<slug:slug>/rounds/<slug:name>.<slug:format>", views.chart, name="round-chart"),
    path("p/<slug:slug>/rounds/<int:number>/", round_page.round_page, name="round"),
    path(
        "p/<slug:slug>/rounds/<int:number>/<slug:name>.<slug:format>",
        round_page.round_file,
        name="round-file",
    ),
]
