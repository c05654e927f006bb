from django.urls import path

from annotator.comparison import views

urlpatterns = [
    path("p/<slug:slug>/taggers/", views.page, name="taggers"),
    path("p/<slug:slug>/taggers/compare/", views.compare, name="compare-taggers"),
    path("p/<slug:slug>/taggers/choose/", views.choose, name="choose-tagger"),
    path("p/<slug:slug>/taggers/by-tag/", views.by_tag, name="accuracy-by-tag"),
    path("p/<slug:slug>/taggers/model/", views.download, name="download-model"),
]
