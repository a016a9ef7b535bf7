from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("leaderboards", "0014_no_daily_partitions"),
    ]

    operations = [
        migrations.AlterField(
            model_name="partition",
            name="ladder",
            field=models.CharField(
                choices=[
                    ("ranked", "Ranked"),
                    ("practice", "Practice"),
                    ("daily", "Daily"),
                    ("night", "Night"),
                    ("endless", "Endless"),
                ],
                max_length=8,
            ),
        ),
        migrations.AlterField(
            model_name="partition",
            name="move_cap",
            field=models.PositiveIntegerField(),
        ),
        migrations.AlterField(
            model_name="result",
            name="moves",
            field=models.PositiveIntegerField(),
        ),
        migrations.AlterField(
            model_name="result",
            name="rival_score",
            field=models.PositiveIntegerField(null=True),
        ),
    ]
