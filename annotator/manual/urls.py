from django.urls import path

from annotator.manual import views

urlpatterns = [path("help/<slug:name>/", views.page, name="help")]
