from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("leaderboards", "0003_a_result_for_each_seat")]

    operations = [
        migrations.AddField("Partition", "revision", models.PositiveBigIntegerField(default=0))
    ]
