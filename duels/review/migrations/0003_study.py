from django.db import migrations

from arcade.base.renaming import rename_model


class Migration(migrations.Migration):
    dependencies = [("auth", "0012_alter_user_first_name_max_length"), ("review", "0002_jobs")]

    operations = rename_model("review", "Review", "Study")
