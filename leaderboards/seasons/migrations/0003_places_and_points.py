from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("communities", "0007_post_digest"),
        ("heats", "0008_places_and_points"),
        ("seasons", "0002_finals"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Recount",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("contests", models.JSONField()),
            ],
        ),
        migrations.RemoveConstraint(model_name="award", name="one_award"),
        migrations.AddField(
            model_name="award",
            name="finish",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=models.CASCADE,
                related_name="awards",
                to="heats.finish",
            ),
        ),
        migrations.AddField(
            model_name="award", name="former", field=models.BigIntegerField(null=True)
        ),
        migrations.AddField(
            model_name="award", name="lost_above", field=models.PositiveSmallIntegerField(null=True)
        ),
        migrations.AddField(
            model_name="award",
            name="member",
            field=models.OneToOneField(
                null=True, on_delete=models.SET_NULL, related_name="award", to="heats.member"
            ),
        ),
        migrations.AlterField(
            model_name="award",
            name="player",
            field=models.ForeignKey(
                null=True,
                on_delete=models.SET_NULL,
                related_name="awards",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AlterField(
            model_name="award", name="points", field=models.PositiveSmallIntegerField(default=0)
        ),
        migrations.AddIndex(
            model_name="award", index=models.Index("server", "day", name="awards_by_day")
        ),
        migrations.AddConstraint(
            model_name="award",
            constraint=models.UniqueConstraint("finish", "server", name="one_award_a_server"),
        ),
    ]
