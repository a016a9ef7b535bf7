from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("review", "0010_timings_of_long_games")]

    operations = [
        migrations.AddField("job", "language", models.CharField(default="en", max_length=20))
    ]
