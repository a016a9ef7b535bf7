from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("communities", "0003_posts"),
        ("duels", "0013_fill_ended_heads"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.RemoveField(
            model_name="duel",
            name="overlapped",
        ),
        migrations.AddField(
            model_name="duel",
            name="declined",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="duel",
            name="tiles",
            field=models.UUIDField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="seat",
            name="alias",
            field=models.CharField(blank=True, max_length=24),
        ),
        migrations.AddField(
            model_name="seat",
            name="seen",
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name="seat",
            name="source",
            field=models.CharField(max_length=12),
        ),
        migrations.AddIndex(
            model_name="duel",
            index=models.Index(
                models.F("tiles"),
                condition=models.Q(("tiles__isnull", False)),
                name="duel_by_tiles",
            ),
        ),
        migrations.AddIndex(
            model_name="seat",
            index=models.Index(
                models.F("player"), condition=models.Q(("seen", False)), name="seat_unseen"
            ),
        ),
    ]
