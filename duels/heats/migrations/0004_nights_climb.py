from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("heats", "0003_guests_names_on_seats"),
    ]

    operations = [
        migrations.AddField(
            model_name="night",
            name="goal",
            field=models.PositiveSmallIntegerField(null=True),
        ),
    ]
