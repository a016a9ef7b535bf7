from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("solo2048", "0004_casual_games"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="game",
            name="link",
            field=models.UUIDField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="game",
            name="verse_file",
            field=models.TextField(blank=True),
        ),
        migrations.AddConstraint(
            model_name="game",
            constraint=models.UniqueConstraint(
                condition=models.Q(("link__isnull", False)),
                fields=("link",),
                name="solo_one_game_a_link",
            ),
        ),
    ]
