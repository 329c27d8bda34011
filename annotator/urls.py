from django.urls import include, path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from labeling.accounts import urls as accounts
from labeling.agreement import urls as agreement
from labeling.annotate import urls as annotate
from labeling.browse import urls as browse
from labeling.compare import urls as compare
from labeling.entities import urls as entities
from labeling.gold import urls as gold
from labeling.home import urls as home
from labeling.intake import urls as intake
from labeling.jobs import urls as jobs
from labeling.quality import urls as quality
from labeling.review import urls as review
from labeling.studies import urls as studies
from labeling.training import urls as training
from labeling.web import error_pages
from labeling.web.access import for_anyone

CAPABILITIES = [
    *(home, studies, accounts, jobs, intake, entities, browse, annotate),
    *(agreement, quality, review, gold, training, compare),
]

# Each capability lists its `pages` and API `calls` within a study, and any that stand `outside` one.
urlpatterns = [
    path("api/studies/<slug:slug>/", include([url for urls in CAPABILITIES for url in getattr(urls, "calls", [])])),
    path("studies/<slug:slug>/", include([url for urls in CAPABILITIES for url in urls.pages])),
    *(url for urls in CAPABILITIES for url in getattr(urls, "outside", [])),
    path("api/schema/", for_anyone()(SpectacularAPIView.as_view()), name="schema"),
    path(
        "api/docs/", for_anyone()(SpectacularSwaggerSplitView.as_view(template_name="api_docs.html")), name="api-docs"
    ),
]

handler400 = error_pages.bad_request
handler404 = error_pages.not_found
handler500 = error_pages.server_error
