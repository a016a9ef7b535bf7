from django.db import migrations, models

from arcade.base.renaming import rename_model


class Migration(migrations.Migration):
    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
        ("blocks", "0002_island_revised_at_seq"),
    ]

    operations = [
        *rename_model("blocks", "Review", "StatusUpdate"),
        migrations.AlterModelOptions("StatusUpdate", {"verbose_name": "review"}),
        migrations.RenameField("StatusUpdate", "rating", "stars"),
        migrations.AlterField("StatusUpdate", "stars", models.PositiveSmallIntegerField("rating")),
    ]
