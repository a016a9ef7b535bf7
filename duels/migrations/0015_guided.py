from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("duels", "0014_verdicts"),
    ]

    operations = [
        migrations.AddField(
            model_name="duel",
            name="guided",
            field=models.BooleanField(default=False),
        ),
    ]
