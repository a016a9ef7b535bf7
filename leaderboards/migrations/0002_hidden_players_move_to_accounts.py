from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("leaderboards", "0001_initial")]

    operations = [
        migrations.SeparateDatabaseAndState(
            database_operations=[
                migrations.AlterModelTable("HiddenPlayer", "accounts_hiddenplayer")
            ],
            state_operations=[migrations.DeleteModel("HiddenPlayer")],
        )
    ]
