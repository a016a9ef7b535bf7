from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("heats", "0009_classic_dailies"), ("leaderboards", "0013_unnamed_recordings")]

    operations = [
        migrations.RemoveConstraint(model_name="partition", name="one_partition_for_terms"),
        migrations.RemoveField(model_name="partition", name="day"),
        migrations.AddConstraint(
            model_name="partition",
            constraint=models.UniqueConstraint(
                "ladder",
                "level",
                "move_cap",
                "rules",
                "spawns",
                "policy",
                "model",
                "provider_host",
                name="one_partition_for_terms",
            ),
        ),
    ]
