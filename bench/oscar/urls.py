from django.apps import apps
from django.conf import settings
from django.http import JsonResponse
from django.urls import include, path
from django.views.static import serve


def order_count(request):
    return JsonResponse({"orders": apps.get_model("order", "Order").objects.count()})


urlpatterns = [
    path("order-count", order_count),
    path("i18n/", include("django.conf.urls.i18n")),
    path("media/<path:path>", serve, kwargs={"document_root": settings.MEDIA_ROOT}),
    *apps.get_app_config("oscar").urls[0],
]
