from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("duels", "0009_dailies_become_heats")]

    operations = [migrations.DeleteModel("Daily")]
