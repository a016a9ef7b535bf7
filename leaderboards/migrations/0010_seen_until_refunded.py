from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("leaderboards", "0009_score_board"),
    ]

    operations = [
        migrations.AlterField(
            model_name="ratedduel",
            name="seen",
            field=models.BooleanField(default=True),
        ),
    ]
