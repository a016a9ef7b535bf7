import re
from importlib import import_module

import pytest
from django.apps import apps
from django.utils import timezone

from duels.game.rules.board import Direction
from duels.game.study import reasons
from duels.review import deck
from duels.review.models import Card, Study
from tests.duels.players import person

pytestmark = pytest.mark.django_db


def migrated(story, opinion):
    study = Study.objects.create(story=story, opinion=opinion)
    import_module("duels.review.migrations.0007_studies_in_one_shape").fill_in(apps, None)
    study.refresh_from_db()
    return study.story, study.opinion


def test_an_old_study_gains_what_it_left_unsaid():
    review = {"version": "coach-v1", "mistakes": [{"round": 7}]}
    story, opinion = migrated({"summary": {"move_cap": 256}}, {"coach": [review, None]})
    assert story == {"summary": {"move_cap": 256, "format": "classic"}}
    mistake = {"round": 7, "measure": "survival", "reason": None}
    assert opinion == {"coach": [review | {"mistakes": [mistake], "missed_points": []}, None]}


def test_a_new_study_and_an_empty_one_stay_as_they_are():
    review = {"version": "coach-v2", "mistakes": [{"measure": "chance", "reason": "Why."}]}
    new = {"summary": {"format": "summit"}}, {"coach": [review, None]}
    assert migrated(*new) == new
    assert migrated(None, None) == (None, None)


CODING = import_module("duels.review.migrations.0012_reasons_as_codes")
MOVES = {"played": "up", "better": "left"}  # Every release kept these beside a reason.


def test_stored_sentences_become_codes_and_any_other_is_still_shown(monkeypatch):
    def opinion(*said):
        listed = [{"round": 7, "reason": reason, **MOVES} for reason in said]
        return {"coach": [None, {"mistakes": listed, "missed_points": listed[:1]}]}

    monkeypatch.setattr(CODING, "BATCH", 2)
    old = opinion("This leaves 1 free cell, where another move leaves 3.", "Why.", None)
    new = opinion({"code": "cramped", "count": 1, "more": 3}, "Why.", None)
    for stored in (old, old, None, new, old):
        Study.objects.create(opinion=stored, early_opinion=stored)
    mistake, now = {"reason": "This parts 256 from 512."}, timezone.now()
    Card.objects.create(player=person(), mistake=mistake, made_at=now, due_at=now)

    CODING.to_codes(apps, None)
    studies = Study.objects.exclude(opinion=None).values_list("opinion", "early_opinion")
    assert list(studies) == [(new, new)] * 4
    link = {"code": "breaks_link", "smaller": 256, "larger": 512}
    assert Card.objects.get().mistake == {"reason": link}
    shown = [each["reason"] for each in reasons.in_words(new)["coach"][1]["mistakes"]]
    assert shown[0].startswith("Up leaves 1 empty cell, where another move leaves 3.")
    assert shown[1:] == ["Why.", None]


def test_an_old_card_is_mended_by_the_same_moves_as_before():
    player, now = person(), timezone.now()
    for measure, figures in (("survival", (0.9, 0.86, 0.85)), ("points", (100, 93, 92))):
        found = {move: {measure: each} for move, each in zip(Direction, figures, strict=False)}
        mistake = {"measure": measure, "better": "up", "directions": found}
        Card.objects.create(player=player, mistake=mistake, made_at=now, due_at=now)
    CODING.to_codes(apps, None)
    for card in Card.objects.all():
        tries = [deck.try_card(player, card.pk, Direction(move)) for move in ("right", "down")]
        assert tries == [True, False]


@pytest.mark.parametrize("code", CODING.SENTENCES)
def test_every_code_that_was_ever_stored_has_words_for_its_values(code):
    reason = CODING.coded(re.sub(r"{\w+}", "8", CODING.SENTENCES[code]).replace("?", ""))
    assert reason["code"] == code
    assert "%(" not in reasons.in_words({"reason": reason, **MOVES})["reason"]
