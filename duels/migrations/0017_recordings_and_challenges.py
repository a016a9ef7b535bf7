from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("duels", "0016_history")]

    operations = [
        migrations.AddField("duel", "by_name", models.BooleanField(default=False)),
        migrations.AddField("seat", "rating", models.SmallIntegerField(null=True)),
    ]
