from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from annotator.accounts.access import signed_in
from annotator.accounts.models import User
from annotator.manual.pages import contents, markup


@signed_in
def page(request: HttpRequest, user: User, name: str) -> HttpResponse:
    guides, reference = contents()
    titles = dict(guides + reference)
    if name not in titles:
        raise Http404
    context = {"guides": guides, "reference": reference, "name": name, "title": titles[name]}
    return render(request, "manual/page.html", {**context, "markup": markup(name)})
