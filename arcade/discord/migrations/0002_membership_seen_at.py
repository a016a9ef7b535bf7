from django.db import migrations, models
from django.utils import timezone


class Migration(migrations.Migration):
    dependencies = [("communities", "0001_initial")]

    operations = [
        migrations.AddField("Membership", "seen_at", models.DateTimeField(default=timezone.now)),
        migrations.RunSQL("UPDATE communities_membership SET seen_at = launched_at"),
    ]
