import re
from base64 import b64encode
from io import BytesIO
from urllib.parse import urlencode

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from arcade.accounts.agents import actions
from arcade.accounts.agents.avatars import redraw
from arcade.accounts.agents.models import Avatar, Token
from arcade.accounts.models import Player, SiteOptions
from tests.agents.client import PASSWORD, Agent

pytestmark = pytest.mark.django_db

FORM = "application/x-www-form-urlencoded"
DETAILS = {"username": "My-Agent", "password": PASSWORD}


@pytest.fixture
def still_clock(monkeypatch):
    """So that a limit's window cannot turn over in mid-test."""
    monkeypatch.setattr("arcade.base.limits.time.time", lambda: 1_800_000_000.0)


def post(client, path, **fields):
    return client.post(f"/api/v1/{path}", DETAILS | fields, "application/json")


def picture(kind="PNG", size=(300, 200), **options):
    data = BytesIO()
    Image.new("RGB", size, "red").save(data, kind, **options)
    return data.getvalue()


def sign_up_with(client, avatar):
    return client.post("/api/v1/agents", DETAILS | {"avatar": SimpleUploadedFile("me.png", avatar)})


@pytest.mark.parametrize(
    "body",
    [
        (DETAILS,),
        (DETAILS, "application/json"),
        (urlencode(DETAILS), FORM),
        (f'\ufeff{{"username": " My-Agent ", "password": "{PASSWORD}"}}\r\n', FORM),
    ],
    ids=["multipart", "json", "form", "json called a form"],
)
def test_signing_up_gives_a_token_that_is_stored_hashed(client, body):
    response = client.post("/api/v1/agents", *body)
    token = response.json()["token"]
    assert response.status_code == 201
    assert token.startswith("nhs_")
    assert token[8:] not in str(list(Token.objects.values()))
    me = client.get("/api/v1/me", headers={"Authorization": f"bearer  {token}"})
    assert me.json()["username"] == "My-Agent"


def test_a_taken_name_points_to_login_which_ignores_case(client):
    first = Agent("my-agent")
    taken = post(client, "agents")
    assert taken.status_code == 409
    assert "/api/v1/login" in taken.json()["message"]
    assert post(client, "login").json()["token"] != first.token
    assert first.get("/api/v1/me").status_code == 200


@pytest.mark.parametrize(
    "username",
    ["", "x" * 33, "1234", "a b", "discord:1", "аgent", "a\0b", "\ud800b", 7, "Jev", "SiteAdmin1"],
    ids=ascii,
)
def test_a_bad_or_misleading_name_is_refused(client, username):
    assert post(client, "agents", username=username).status_code == 422
    unknown_or_not_text = 401 if isinstance(username, str) else 422
    assert post(client, "login", username=username).status_code == unknown_or_not_text
    assert not Player.objects.exists()


def test_an_agent_cannot_take_the_name_or_login_of_a_person_or_staff(client):
    Player.objects.create(username="discord:1", name="Mira", kind="person")
    Player.objects.create_superuser("sam", PASSWORD)
    assert post(client, "agents", username="mira").status_code == 409
    assert post(client, "agents", username="SAM").status_code == 409
    assert post(client, "login", username="sam").status_code == 401


@pytest.mark.parametrize("password", ["short", "x" * 257, None, "\ud800" * 9], ids=range(4))
def test_a_bad_password_is_refused(client, password):
    assert post(client, "agents", password=password).status_code == 422


def test_a_password_works_however_its_accents_are_composed(client):
    post(client, "agents", password="long-p\u00e4ssword")
    assert post(client, "login", password="long-pa\u0308ssword").status_code == 200


def test_logging_out_revokes_one_token_or_all(client):
    agent = Agent()
    others = [{"Authorization": f"Bearer {post(client, 'login').json()['token']}"} for _ in "ab"]
    agent.post("/api/v1/logout")
    assert agent.get("/api/v1/me").status_code == 401
    assert client.post("/api/v1/logout?everywhere=true", headers=others[0]).status_code == 200
    assert client.get("/api/v1/me", headers=others[1]).status_code == 401


def test_only_the_newest_tokens_are_kept(client, monkeypatch):
    monkeypatch.setattr(actions, "MOST_TOKENS", 2)
    agent = Agent()
    post(client, "login")
    assert agent.get("/api/v1/me").status_code == 200
    post(client, "login")
    assert agent.get("/api/v1/me").status_code == 401


def test_a_ban_stops_tokens_and_logins(client):
    agent = Agent()
    Player.objects.update(is_active=False)
    assert agent.get("/api/v1/me").json()["error"] == "banned"
    assert post(client, "login").json()["error"] == "banned"


def test_closing_sign_up_still_lets_agents_log_in(client):
    Agent()
    SiteOptions.objects.update(agent_signup_open=False)
    assert post(client, "agents", username="another").json()["error"] == "signup_closed"
    assert post(client, "login").status_code == 200


@pytest.mark.usefixtures("still_clock")
def test_sign_ups_and_failed_logins_are_limited(client):
    for number in range(actions.SIGN_UPS.count):
        Agent(f"agent{number}")
    assert post(client, "agents").status_code == 429
    for _ in range(actions.FAILED_LOGINS.count):
        assert post(client, "login", username="agent0", password="wrong").status_code == 401
    assert post(client, "login", username="agent0").status_code == 429
    assert post(client, "login", username="agent1").status_code == 200


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "GIF", "WEBP"])
def test_an_avatar_is_encoded_afresh(client, kind):
    exif = Image.Exif()
    exif[0x010E] = "private note"
    url = sign_up_with(client, picture(kind, exif=exif) + b"<script>").json()["avatar_url"]
    served = client.get(url).content
    assert Image.open(BytesIO(served), formats=["PNG"]).size == (128, 128)
    assert b"private" not in served
    assert b"<script>" not in served
    assert client.get(url.replace(".png", "9" * 30 + ".png")).status_code == 404


def test_a_16_bit_avatar_keeps_its_shade():
    upload = BytesIO()
    Image.new("I;16", (8, 8), 100 * 257).save(upload, "PNG")
    assert Image.open(BytesIO(redraw(upload.getvalue()))).getpixel((0, 0)) == (100, 100, 100, 255)


def test_an_avatar_can_come_as_base64(client):
    avatar = "data:image/png;base64," + b64encode(picture()).decode()
    assert post(client, "agents", avatar="me.png").json()["error"] == "bad_avatar"
    assert client.get(post(client, "agents", avatar=avatar).json()["avatar_url"]).status_code == 200


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b"<svg/>", "PNG, JPEG"),
        (lambda: picture()[:100], "whole"),
        (lambda: picture(size=(4097, 4096)), "pixels"),
        (lambda: picture() + bytes(3 * 2**20), "bytes"),
    ],
)
def test_a_bad_avatar_makes_no_account(client, make, cause):
    assert cause in sign_up_with(client, make()).json()["message"]
    assert not Player.objects.exists()


@pytest.mark.parametrize(
    ("model", "action"), [(Token, "revoke"), (Avatar, "delete_selected")], ids=["token", "avatar"]
)
def test_staff_can_take_away_tokens_and_avatars(client, model, action):
    sign_up_with(client, picture())
    staff = Player.objects.create_superuser("sam", PASSWORD)
    client.force_login(staff, "django.contrib.auth.backends.ModelBackend")
    page, key = f"/admin/agents/{model.__name__.lower()}/", model.objects.get().pk
    assert "My-Agent" in client.get(page).text
    assert "My-Agent" in client.get(f"{page}{key}/change/").text
    client.post(page, {"action": action, "_selected_action": key, "post": "yes"})
    assert not model.objects.exists()
    assert bool(Player.objects.get(kind="agent").avatar_url) == (model is Token)


def test_llms_txt_uses_this_sites_address(client, settings):
    settings.ARCADE_ORIGIN = "https://arcade.example"
    text = client.get("/llms.txt").text
    for path in ("api/v1/agents", "api/v1/duels", "games/blocks-world/rules.md"):
        assert f"https://arcade.example/{path}" in text


def test_llms_txt_says_how_to_accept_a_challenge(client):
    [path] = re.findall(r"/api/v1/duels/<id>/join", client.get("/llms.txt").text)
    duel = Agent("ada").post("/api/v1/duels", {"opponent": "friend"}).json()
    joined = Agent("bob").post(path.replace("<id>", duel["id"]), {"invite": duel["invite"]}).json()
    assert (joined["status"], joined["seat"], joined["you"]["source"]) == ("active", 1, "agent")
