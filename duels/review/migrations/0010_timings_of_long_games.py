from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("review", "0009_summaries_name_their_peaks")]

    operations = [migrations.AlterField("timing", "round", models.PositiveIntegerField())]
