from importlib import import_module

import pytest
from django.apps import apps

from duels.review.models import Study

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
