from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("review", "0004_compressed_studies")]

    operations = [
        migrations.AlterField(
            "Study",
            "duel",
            models.OneToOneField("duels.duel", models.CASCADE, null=True, related_name="study"),
        )
    ]
