from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("solo2048", "0001_initial")]

    operations = [
        migrations.RenameField("Game", "rating", "stars"),
        migrations.AlterField(
            "Game", "stars", models.PositiveSmallIntegerField("rating", null=True, blank=True)
        ),
    ]
