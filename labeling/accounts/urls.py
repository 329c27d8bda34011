from django.urls import path

from labeling.accounts import api, people, views

pages = [
    path("people/", people.people, name="people"),
    path("people/invite/", people.invite, name="invite"),
    path("people/<int:member_id>/", people.edit_member, name="edit-member"),
    path("people/<int:member_id>/reset/", people.reset, name="reset-member"),
    path("people/links/<int:link_id>/revoke/", people.revoke_link, name="revoke-link"),
]
calls = [
    path("links/", api.Links.as_view({"get": "list", "post": "invite"})),
    path("links/<int:pk>/", api.Links.as_view({"delete": "destroy"})),
    path("members/<int:pk>/reset/", api.Links.as_view({"post": "reset"})),
]
outside = [
    path("sign-in/", views.sign_in, name="sign-in"),
    path("sign-out/", views.sign_out, name="sign-out"),
    path("join/<slug:secret>/", views.open_link, name="open-link"),
    path("account/", views.account, name="account"),
    path("account/tokens/", views.new_token, name="new-token"),
    path("account/tokens/<int:token_id>/revoke/", views.revoke_token, name="revoke-token"),
    path("api/tokens/", api.Tokens.as_view({"get": "list", "post": "create"})),
    path("api/tokens/<int:pk>/", api.Tokens.as_view({"delete": "destroy"})),
]
