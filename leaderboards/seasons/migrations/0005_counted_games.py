from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("seasons", "0004_link_awards"),
    ]

    operations = [
        migrations.AlterField(
            model_name="award",
            name="kind",
            field=models.CharField(
                choices=[
                    ("daily", "Daily"),
                    ("night", "Night"),
                    ("final", "Final"),
                    ("game", "Game"),
                ],
                max_length=5,
            ),
        ),
    ]
