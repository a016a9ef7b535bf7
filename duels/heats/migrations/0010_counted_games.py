import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("duels", "0020_counted_games"),
        ("heats", "0009_classic_dailies"),
    ]

    operations = [
        migrations.AlterModelOptions(
            name="finish",
            options={"verbose_name": "daily, heat or counted result"},
        ),
        migrations.AlterField(
            model_name="finish",
            name="heat",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="finishes",
                to="duels.heat",
            ),
        ),
        migrations.AlterField(
            model_name="finish",
            name="moves",
            field=models.PositiveIntegerField(),
        ),
    ]
